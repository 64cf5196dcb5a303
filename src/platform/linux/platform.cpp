#include "platform/linux/platform.hpp"

#include <algorithm>

#include "platform/linux/common/bus_lock_detectors.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/portal/backend.hpp"
#include "platform/linux/pulse/service.hpp"
#include "platform/linux/wayland/backend.hpp"
#include "platform/linux/wayland/clipboard.hpp"
#include "platform/linux/wayland/lock_detector.hpp"
#include "platform/linux/x11/backend.hpp"
#include "platform/linux/x11/clipboard.hpp"
#include "platform/linux/x11/lock_detector.hpp"

namespace framewire {
namespace {

Backends make_linux_backends([[maybe_unused]] const CaptureOptions& options) {
  Backends backends;
#ifdef FRAMEWIRE_WAYLAND
  backends.push_back(make_wayland_backend());
#endif
#ifdef FRAMEWIRE_PORTAL
  backends.push_back(make_portal_backend());
#endif
#ifdef FRAMEWIRE_X11
  backends.push_back(make_x11_backend(options));
#endif
  std::stable_partition(backends.begin(), backends.end(),
                        [](const auto& each) { return each->traits().unsuitable.empty(); });
  return backends;
}

std::unique_ptr<Clipboard> open_data_control([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_WAYLAND
  if (is_wayland_desktop()) return wayland::open_clipboard(stop);
#endif
  return nullptr;
}

std::unique_ptr<Clipboard> open_x11_clipboard([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_X11
  return x11::open_clipboard(stop);
#else
  throw Error("this build cannot reach it, since FRAMEWIRE_X11 was off");
#endif
}

// Other compositors than GNOME's may bring XWayland's clipboard up to date only for a window of XWayland's.
bool x11_clipboard_is_the_desktops([[maybe_unused]] const std::stop_token& stop) {
  if (!is_wayland_desktop()) return true;
#ifdef FRAMEWIRE_WAYLAND
  return wayland::is_mutter(stop);
#else
  return environment("XDG_CURRENT_DESKTOP").find("GNOME") != std::string::npos;
#endif
}

std::unique_ptr<Clipboard> open_desktop_clipboard(const std::stop_token& stop) {
  if (auto clipboard = open_data_control(stop)) return clipboard;
  if (x11_clipboard_is_the_desktops(stop)) return open_x11_clipboard(stop);
  throw Error(
      "this Wayland desktop has neither ext-data-control nor wlr-data-control, and XWayland's clipboard is "
      "not known to follow its own");
}

std::unique_ptr<Clipboard> open_window_clipboard(const std::stop_token& stop) {
  if (auto clipboard = open_data_control(stop)) return clipboard;
  return open_x11_clipboard(stop);
}

std::unique_ptr<SoundService> connect_to_sound_server([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_PULSE
  return connect_to_pulse(stop);
#else
  throw Error("this build cannot capture sound, since FRAMEWIRE_PULSE was off");
#endif
}

LockDetectors linux_lock_detectors() {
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

}  // namespace

Platform linux_platform() {
  return {.make_backends = make_linux_backends,
          .connect_to_sound = connect_to_sound_server,
          .open_clipboard = open_desktop_clipboard,
          .open_clipboard_for_window = open_window_clipboard,
          .lock_detectors = linux_lock_detectors()};
}

}  // namespace framewire
