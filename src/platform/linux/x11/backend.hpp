#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/linux/common/heartbeat.hpp"

namespace framewire {

// Captures the X display that DISPLAY names.
std::unique_ptr<Backend> make_x11_backend(const CaptureOptions& options,
                                          Duration answer_timeout = Heartbeat::kTimeout);

}  // namespace framewire
