#pragma once

#include <memory>
#include <stop_token>

#include "base/time.hpp"

namespace framewire {

// Time as the capture thread sees it, so that tests can supply their own.
class Timer {
 public:
  virtual ~Timer() = default;

  virtual TimePoint now() const { return Clock::now(); }
  // Returns early on a stop.
  virtual void sleep_until(TimePoint deadline, const std::stop_token& stop) = 0;
};

// Sleeps to well within a millisecond, which Windows' ordinary timers do not. For one thread.
// Each platform folder defines it.
std::unique_ptr<Timer> make_precise_alarm();

}  // namespace framewire
