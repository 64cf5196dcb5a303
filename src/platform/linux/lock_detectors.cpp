#include "platform/linux/common/bus_lock_detectors.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/wayland/lock_detector.hpp"
#include "platform/linux/x11/lock_detector.hpp"

namespace framewire {

LockDetectors platform_lock_detectors() {
  LockDetectors detectors;
#if defined(FRAMEWIRE_X11) || defined(FRAMEWIRE_WAYLAND) || defined(FRAMEWIRE_PORTAL)
  detectors["the screen saver"] = make_screen_saver_detector;
  detectors["logind"] = make_logind_detector;
#endif
#ifdef FRAMEWIRE_WAYLAND
  if (is_wayland_desktop()) {
    detectors["the process list"] = std::bind_front(wayland::make_lock_detector, wayland_socket_path());
  }
#endif
#ifdef FRAMEWIRE_X11
  // XWayland sees nothing of a lock, and a connection would keep it running.
  if (!is_wayland_desktop()) detectors["the X server"] = x11::lock_detector_maker(environment("DISPLAY"));
#endif
  return detectors;
}

}  // namespace framewire
