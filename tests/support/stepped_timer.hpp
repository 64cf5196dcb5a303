#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>

#include "os/timer.hpp"
#include "support/environment.hpp"

namespace framewire::test {

// A clock that moves only when the test says so, for a subject with one thread that sleeps on it.
class SteppedTimer : public Timer {
 public:
  TimePoint now() const override {
    const std::scoped_lock lock(mutex_);
    return now_;
  }

  void sleep_until(TimePoint deadline, const std::stop_token& stop) override {
    std::unique_lock lock(mutex_);
    sleeps_until_ = deadline;
    changed_.notify_all();
    changed_.wait(lock, stop, [&] { return now_ >= deadline; });
    sleeps_until_ = {};
  }

  // Wakes the thread at each of its deadlines on the way, and returns once the thread sleeps again.
  void pass(Duration duration) {
    std::unique_lock lock(mutex_);
    for (const TimePoint end = now_ + duration;; changed_.notify_all()) {
      ASSERT_TRUE(changed_.wait_for(lock, kTimeout, [this] { return sleeps_until_ > now_; }))
          << "no thread sleeps on this timer";
      if (now_ == end) return;
      now_ = std::min(sleeps_until_, end);
    }
  }

 private:
  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  TimePoint now_ = Clock::now();
  TimePoint sleeps_until_{};  // in the past while the thread is awake
};

}  // namespace framewire::test
