#pragma once

#include <functional>
#include <stop_token>

#include "base/time.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire {

// Sleeps on file descriptors until a deadline or a stop.
class Waiter {
 public:
  explicit Waiter(const std::stop_token& stop);

  // Returns true once either descriptor is readable or closed, and false at the deadline or on a stop.
  bool wait(TimePoint deadline, int descriptor = -1, int other = -1) const;
  bool stopped() const { return stop_.stop_requested(); }

 private:
  std::stop_token stop_;
  Descriptor stop_event_;
  std::stop_callback<std::function<void()>> on_stop_;
};

}  // namespace framewire
