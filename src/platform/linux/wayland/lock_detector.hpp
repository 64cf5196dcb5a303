#pragma once

#include "lock/lock_watch.hpp"

namespace framewire::wayland {

// Wayland tells no other program of a lock, and the lockers of sway and its kin tell nobody either. So this
// detector looks for the locker's process.
std::unique_ptr<LockDetector> make_lock_detector(const std::string& socket_path, const std::stop_token& stop);

}  // namespace framewire::wayland
