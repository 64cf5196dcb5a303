#include <algorithm>

#include "capture/backend.hpp"
#include "control/clipboard.hpp"
#include "platform/linux/common/desktop.hpp"
#include "platform/linux/portal/backend.hpp"
#include "platform/linux/pulse/service.hpp"
#include "platform/linux/wayland/backend.hpp"
#include "platform/linux/wayland/clipboard.hpp"
#include "platform/linux/x11/backend.hpp"
#include "platform/linux/x11/clipboard.hpp"

namespace framewire {

Backends platform_backends([[maybe_unused]] const CaptureOptions& options) {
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

namespace {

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

}  // namespace

std::unique_ptr<Clipboard> open_platform_clipboard(const std::stop_token& stop) {
  if (auto clipboard = open_data_control(stop)) return clipboard;
  if (x11_clipboard_is_the_desktops(stop)) return open_x11_clipboard(stop);
  throw Error(
      "this Wayland desktop has neither ext-data-control nor wlr-data-control, and XWayland's clipboard is "
      "not "
      "known to follow its own");
}

std::unique_ptr<Clipboard> open_clipboard_for_window(const std::stop_token& stop) {
  if (auto clipboard = open_data_control(stop)) return clipboard;
  return open_x11_clipboard(stop);
}

std::unique_ptr<SoundService> connect_to_platform_sound([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_PULSE
  return connect_to_pulse(stop);
#else
  throw Error("this build cannot capture sound, since FRAMEWIRE_PULSE was off");
#endif
}

}  // namespace framewire
