#include "os/timer.hpp"

#include <condition_variable>
#include <mutex>

#include "os/windows/precise_timer.hpp"

namespace framewire {

bool sleep_until(TimePoint deadline, const std::stop_token& stop) {
  while (!stop.stop_requested() && Clock::now() < deadline) {
    if (const HANDLE timer = win32::start_precise_timer(deadline)) {
      const std::stop_callback wake(stop, [timer] { win32::set_timer(timer, Clock::now()); });
      WaitForSingleObject(timer, INFINITE);
    } else {
      // Windows is out of handles. Callers sleep to wait out such a shortage, so the sleep itself must not
      // fail.
      std::mutex mutex;
      std::unique_lock lock(mutex);
      std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
    }
  }
  return !stop.stop_requested();
}

}  // namespace framewire
