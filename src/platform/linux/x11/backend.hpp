#pragma once

#include <memory>

#include "capture/backend.hpp"

namespace framewire {

// Captures the X display that DISPLAY names.
std::unique_ptr<Backend> make_x11_backend(const CaptureOptions& options);

}  // namespace framewire
