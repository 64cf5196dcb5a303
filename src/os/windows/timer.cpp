#include "os/timer.hpp"

#include <condition_variable>
#include <mutex>

#include "framewire/error.hpp"
#include "os/windows/waiter.hpp"

namespace framewire {

bool sleep_until(TimePoint deadline, const std::stop_token& stop) {
  try {
    if (Clock::now() < deadline) win32::Waiter(stop).sleep_until(deadline);
  } catch (const Error&) {
    // There is no handle left for a precise timer, and callers sleep to wait out just that.
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
  }
  return !stop.stop_requested();
}

}  // namespace framewire
