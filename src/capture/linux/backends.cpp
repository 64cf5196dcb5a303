#include <algorithm>

#include "capture/backend.hpp"
#include "capture/portal/backend.hpp"
#include "capture/pulse/service.hpp"
#include "capture/wayland/backend.hpp"
#include "capture/x11/backend.hpp"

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

std::unique_ptr<SoundService> connect_to_platform_sound([[maybe_unused]] const std::stop_token& stop) {
#ifdef FRAMEWIRE_PULSE
  return connect_to_pulse(stop);
#else
  throw Error("this build cannot capture sound, since FRAMEWIRE_PULSE was off");
#endif
}

}  // namespace framewire
