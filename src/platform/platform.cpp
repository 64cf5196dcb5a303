#include "platform/platform.hpp"

#include "capture/backend_choice.hpp"
#include "platform/demo/demo_backend.hpp"
#include "platform/demo/demo_sound.hpp"
#include "platform/linux/platform.hpp"
#include "platform/windows/platform.hpp"

namespace framewire {

Platform native_platform() {
#ifdef _WIN32
  return windows_platform();
#else
  return linux_platform();
#endif
}

Platform platform_for(const std::string& backend) {
  Platform platform = native_platform();
  platform.make_backends = [make_native = platform.make_backends](const CaptureOptions& options) {
    Backends backends = make_native(options);
    backends.push_back(make_demo_backend());
    return backends;
  };
  if (backend == kDemoBackendName) {
    platform.connect_to_sound = connect_to_demo_sound;
    platform.lock_detectors.clear();
  }
  return platform;
}

Backends choose_backends(const CaptureOptions& options) {
  return choose_backends(platform_for(options.backend), options);
}

}  // namespace framewire
