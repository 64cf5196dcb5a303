#pragma once

#include "lock/lock_watch.hpp"

namespace framewire::x11 {

// X11 has no locked state: a locker is a program that grabs the keyboard and covers every monitor.
MakeLockDetector lock_detector_maker(const std::string& display_name);

}  // namespace framewire::x11
