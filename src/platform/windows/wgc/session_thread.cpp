#include "platform/windows/wgc/session_thread.hpp"

#include <condition_variable>
#include <future>
#include <mutex>
#include <optional>

#include "os/shared_library.hpp"
#include "os/windows/apartment.hpp"
#include "os/windows/message_loop.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/wgc/abi.hpp"

namespace framewire::win32::wgc {
namespace {

// Each stuck thread is a leak, so the backend gives up once it has left this many behind.
constexpr int kMaxStuckThreads = 2;

// Turns the Windows Runtime's events for this thread into window messages.
class DispatcherQueue {
 public:
  DispatcherQueue() {
    // DispatcherQueueOptions, for the current thread and its present apartment.
    struct Options {
      DWORD size = sizeof(Options);
      INT32 thread_type = 2;
      INT32 apartment_type = 0;
    };
    constexpr const char* kName = "CreateDispatcherQueueController";
    const auto create = SharedLibrary("CoreMessaging.dll")
                            .find_as<HRESULT WINAPI(Options, IDispatcherQueueController**)>(kName);
    check(kName, create ? create({}, &controller_) : E_NOTIMPL);
  }
  DispatcherQueue(const DispatcherQueue&) = delete;
  DispatcherQueue& operator=(const DispatcherQueue&) = delete;
  // The queue shuts down through its own messages.
  ~DispatcherQueue() {
    ComPtr<IInspectable> shutdown;
    if (controller_->ShutdownQueueAsync(&shutdown) != S_OK) return;
    const TimePoint deadline = Clock::now() + 200ms;
    while (is_under_way(shutdown.Get()) && Clock::now() < deadline) {
      dispatch_messages_until(never_set_, Clock::now() + 1ms);
    }
  }

 private:
  Event never_set_;
  ComPtr<IDispatcherQueueController> controller_;
};

}  // namespace

struct SessionThread::Shared {
  StuckCount stuck;
  Event has_order;
  std::mutex mutex;
  std::condition_variable changed;
  std::function<void()> job;
  std::promise<void> outcome;  // the outcome of `job`
  bool must_end = false;
  bool has_ended = false;
  bool left_behind = false;
};

SessionThread::SessionThread(std::shared_ptr<void> objects, StuckCount stuck, Duration timeout)
    : shared_(std::make_shared<Shared>()), timeout_(timeout) {
  if (*stuck >= kMaxStuckThreads) {
    throw SourceFailure(Kind::kUnavailable,
                        "Windows.Graphics.Capture has stopped answering; use another backend");
  }
  shared_->stuck = std::move(stuck);
  thread_ = std::thread([shared = shared_, objects = std::move(objects)]() mutable {
    work(*shared, std::move(objects));
    const std::scoped_lock lock(shared->mutex);
    shared->has_ended = true;
    if (shared->left_behind) --*shared->stuck;
    shared->changed.notify_one();
  });
}

SessionThread::~SessionThread() {
  std::unique_lock lock(shared_->mutex);
  shared_->must_end = true;
  shared_->has_order.set();
  if (shared_->changed.wait_for(lock, is_late_ ? 0s : timeout_, [this] { return shared_->has_ended; })) {
    thread_.join();
    return;
  }
  shared_->left_behind = true;
  ++*shared_->stuck;
  thread_.detach();
}

void SessionThread::run(std::function<void()> job) {
  std::unique_lock lock(shared_->mutex);
  shared_->job = std::move(job);
  shared_->outcome = {};
  std::future<void> outcome = shared_->outcome.get_future();
  shared_->has_order.set();
  lock.unlock();
  is_late_ = outcome.wait_for(timeout_) == std::future_status::timeout;
  if (is_late_) {
    throw SourceFailure(Kind::kLost, "Windows.Graphics.Capture did not answer; capture restarts by itself");
  }
  outcome.get();
}

void SessionThread::work(Shared& shared, std::shared_ptr<void> objects) {
  const Apartment apartment;
  const PhysicalPixels physical;
  std::optional<DispatcherQueue> queue;
  for (;;) {
    dispatch_messages_until(shared.has_order);
    std::unique_lock lock(shared.mutex);
    shared.has_order.reset();
    if (shared.must_end) break;
    const std::function<void()> job = std::exchange(shared.job, nullptr);
    std::promise<void> outcome = std::move(shared.outcome);
    lock.unlock();
    try {
      if (!queue) queue.emplace();
      job();
      outcome.set_value();
    } catch (...) {
      outcome.set_exception(std::current_exception());
    }
  }
  objects.reset();  // before the queue and the apartment
}

}  // namespace framewire::win32::wgc
