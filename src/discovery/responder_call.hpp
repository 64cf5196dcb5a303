#pragma once

#include <fmt/format.h>

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>

#include "base/time.hpp"
#include "discovery/dns_sd.hpp"
#include "framewire/error.hpp"

namespace framewire::dns_sd {

// A responder that works gives its first answer within milliseconds.
inline constexpr Duration kFirstAnswerTimeout = 1500ms;

inline Error no_answer() { return Error(fmt::format("{} does not answer", responder_name())); }

// Runs publish() or browse() on a thread of its own for as long as this object lives, and queues the answers.
// The destructor abandons a call that hangs, so `call` must own all that it uses.
template <typename Answer>
class ResponderCall {
 public:
  using Call = std::function<void(const std::function<void(Answer)>& tell, const std::stop_token& stop)>;

  // The destructor waits up to `time_to_end` for the call to clean up.
  ResponderCall(Call call, Duration time_to_end)
      : time_to_end_(time_to_end), thread_(run, std::move(call), shared_) {}
  ResponderCall(const ResponderCall&) = delete;
  ResponderCall& operator=(const ResponderCall&) = delete;
  ~ResponderCall() {
    thread_.request_stop();
    std::unique_lock lock(shared_->mutex);
    if (!shared_->changed.wait_for(lock, time_to_end_, [this] { return shared_->has_ended; }))
      thread_.detach();
  }

  // Returns nothing at the deadline or on a stop. After the last answer, next() throws what the call threw.
  std::optional<Answer> next(TimePoint deadline, const std::stop_token& stop) {
    std::unique_lock lock(shared_->mutex);
    const auto has_news = [this] { return !shared_->answers.empty() || shared_->failure; };
    // Some standard libraries overflow when they convert kNever to another clock.
    const bool came = deadline == kNever ? shared_->changed.wait(lock, stop, has_news)
                                         : shared_->changed.wait_until(lock, stop, deadline, has_news);
    if (!came) return std::nullopt;
    if (shared_->answers.empty()) std::rethrow_exception(shared_->failure);
    Answer answer = std::move(shared_->answers.front());
    shared_->answers.pop_front();
    return answer;
  }

 private:
  struct Shared {
    std::mutex mutex;
    std::condition_variable_any changed;
    std::deque<Answer> answers;
    std::exception_ptr failure;
    bool has_ended = false;
  };

  static void run(const std::stop_token& stop, const Call& call, const std::shared_ptr<Shared>& shared) {
    const auto tell = [&shared](Answer answer) {
      const std::scoped_lock lock(shared->mutex);
      shared->answers.push_back(std::move(answer));
      shared->changed.notify_all();
    };
    std::exception_ptr failure;
    try {
      call(tell, stop);
    } catch (...) {
      failure = std::current_exception();
    }
    const std::scoped_lock lock(shared->mutex);
    shared->failure = std::move(failure);
    shared->has_ended = true;
    shared->changed.notify_all();
  }

  const Duration time_to_end_;
  const std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::jthread thread_;
};

}  // namespace framewire::dns_sd
