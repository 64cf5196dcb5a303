#include "platform/windows/backends.hpp"

#include "lock/lock_watch.hpp"

namespace framewire {

Backends platform_backends(const CaptureOptions& options) {
  const auto memory = std::make_shared<win32::TargetMemory>(options);
  Backends backends;
  backends.push_back(win32::make_dxgi_backend(memory, !options.window.empty()));
  backends.push_back(win32::make_wgc_backend(memory, options.control && !options.window.empty()));
  backends.push_back(win32::make_gdi_backend(memory));
  return backends;
}

// Each backend pauses by itself, in attach_input_desktop().
LockDetectors platform_lock_detectors() { return {}; }

}  // namespace framewire
