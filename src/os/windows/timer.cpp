#include "os/timer.hpp"

#include "os/windows/waiter.hpp"

namespace framewire {

bool sleep_until(TimePoint deadline, const std::stop_token& stop) {
  if (Clock::now() < deadline) win32::Waiter(stop).sleep_until(deadline);
  return !stop.stop_requested();
}

}  // namespace framewire
