#include "os/timer.hpp"

#include <condition_variable>
#include <mutex>

namespace framewire {

// Linux's ordinary timed waits are precise to about 50 microseconds.
bool sleep_until(TimePoint deadline, const std::stop_token& stop) {
  if (Clock::now() < deadline) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait_until(lock, stop, deadline, [] { return false; });
  }
  return !stop.stop_requested();
}

}  // namespace framewire
