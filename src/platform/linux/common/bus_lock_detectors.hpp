#pragma once

#include "lock/lock_watch.hpp"

// The lockers of whole desktops announce a lock on D-Bus. Each function gives null where there is no such
// bus.
namespace framewire {

// The ScreenSaver interfaces of KDE, GNOME, Cinnamon, MATE and Xfce.
std::unique_ptr<LockDetector> make_screen_saver_detector(const std::stop_token& stop);
// The LockedHint that a locker sets on its logind session.
std::unique_ptr<LockDetector> make_logind_detector(const std::stop_token& stop);

}  // namespace framewire
