#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/common/heartbeat.hpp"

namespace framewire {

// Captures the outputs and windows of the compositor that WAYLAND_DISPLAY names, through
// ext-image-copy-capture or wlr-screencopy.
std::unique_ptr<Backend> make_wayland_backend(Duration answer_timeout = Heartbeat::kTimeout);

}  // namespace framewire
