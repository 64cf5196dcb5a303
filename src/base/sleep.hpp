#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>

#include "base/time.hpp"

namespace framewire {

// Returns false if a stop cut the sleep short. For pacing frames, use the more precise Timer.
inline bool sleep_unless_stopped(TimePoint deadline, const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  return !std::condition_variable_any().wait_until(lock, stop, deadline,
                                                   [&] { return stop.stop_requested(); });
}

}  // namespace framewire
