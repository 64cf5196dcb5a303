#pragma once

#include <stop_token>

#include "base/time.hpp"

namespace framewire {

// The one way to sleep until a time. The sleep is precise to well within a millisecond, unlike Windows'
// ordinary timers. Returns false after a stop. Each platform folder defines this function.
bool sleep_until(TimePoint deadline, const std::stop_token& stop = {});

// The clock and sleep_until() as an object, which a policy's tests replace with a fake clock.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual TimePoint now() const { return Clock::now(); }
  virtual void sleep_until(TimePoint deadline, const std::stop_token& stop) {
    framewire::sleep_until(deadline, stop);
  }
};

}  // namespace framewire
