#pragma once

#include <stop_token>

#include "base/time.hpp"

namespace framewire {

// The one way to sleep on nothing but time. It is precise to well within a millisecond, which Windows'
// ordinary timers are not. Returns false if a stop cut it short. Each platform folder defines it.
bool sleep_until(TimePoint deadline, const std::stop_token& stop = {});

// The clock and that sleep, for policies whose tests run on a clock of their own.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual TimePoint now() const { return Clock::now(); }
  virtual void sleep_until(TimePoint deadline, const std::stop_token& stop) {
    framewire::sleep_until(deadline, stop);
  }
};

}  // namespace framewire
