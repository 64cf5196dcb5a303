#include <algorithm>

#include "capture/backend.hpp"
#include "capture/input/clipboard.hpp"
#include "capture/linux/desktop.hpp"
#include "capture/portal/backend.hpp"
#include "capture/pulse/service.hpp"
#include "capture/wayland/backend.hpp"
#include "capture/wayland/clipboard.hpp"
#include "capture/x11/backend.hpp"
#include "capture/x11/clipboard.hpp"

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

// GNOME lets no Wayland program at its clipboard, but keeps XWayland's the same.
std::unique_ptr<Clipboard> open_platform_clipboard([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_WAYLAND
  if (auto clipboard = is_wayland_desktop() ? wayland::open_clipboard(stop) : nullptr) return clipboard;
#endif
#ifdef FRAMEWIRE_X11
  return x11::open_clipboard(stop);
#else
  throw Error("this build cannot reach it, since FRAMEWIRE_X11 was off");
#endif
}

std::unique_ptr<SoundService> connect_to_platform_sound([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_PULSE
  return connect_to_pulse(stop);
#else
  throw Error("this build cannot capture sound, since FRAMEWIRE_PULSE was off");
#endif
}

}  // namespace framewire
