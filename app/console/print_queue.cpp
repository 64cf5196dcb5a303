#include "app/console/print_queue.hpp"

#include <cassert>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>

namespace framewire::app {

struct PrintQueue::Queue {
  struct Entry {
    Job job;
    std::size_t dropped_after = 0;
  };

  void work() {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [&] { return closed || !waiting.empty(); });
      if (closed) return;
      const Entry entry = std::move(waiting.front());
      waiting.pop_front();
      busy_since = Clock::now();
      lock.unlock();
      entry.job();
      if (entry.dropped_after > 0) report(entry.dropped_after);
      lock.lock();
      busy_since.reset();
      ++done;
      changed.notify_all();
    }
  }

  DropReport report;
  std::mutex mutex;
  std::condition_variable changed;
  std::deque<Entry> waiting;
  std::optional<TimePoint> busy_since;
  std::uint64_t posted = 0;
  std::uint64_t done = 0;
  bool closed = false;
};

PrintQueue::PrintQueue(DropReport report, Duration flush_timeout)
    : queue_(std::make_shared<Queue>()), flush_timeout_(flush_timeout) {
  queue_->report = std::move(report);
}

PrintQueue::~PrintQueue() {
  if (!thread_.joinable()) return;
  const bool idle = flush();
  {
    const std::scoped_lock lock(queue_->mutex);
    queue_->closed = true;
    queue_->changed.notify_all();
  }
  if (idle) {
    thread_.join();
  } else {
    thread_.detach();
  }
}

void PrintQueue::start() {
  if (!thread_.joinable()) thread_ = std::thread([queue = queue_] { queue->work(); });
}

void PrintQueue::post(Job job, std::size_t limit) {
  assert(limit >= 1);
  if (!thread_.joinable()) return job();
  const std::scoped_lock lock(queue_->mutex);
  if (queue_->waiting.size() >= limit) {
    ++queue_->waiting.back().dropped_after;
    return;
  }
  queue_->waiting.push_back({std::move(job)});
  ++queue_->posted;
  queue_->changed.notify_all();
}

bool PrintQueue::flush() {
  std::unique_lock lock(queue_->mutex);
  // A job that has long been stuck is not waited for again.
  const TimePoint deadline = queue_->busy_since.value_or(Clock::now()) + flush_timeout_;
  const std::uint64_t last = queue_->posted;
  return queue_->changed.wait_until(lock, deadline, [&] { return queue_->done >= last; });
}

}  // namespace framewire::app
