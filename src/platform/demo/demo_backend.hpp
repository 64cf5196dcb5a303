#pragma once

#include <memory>

#include "capture/backend.hpp"

namespace framewire {

inline constexpr const char* kDemoBackendName = "demo";

// A drawn 1280x720 desktop at 144 Hz, for machines with no display.
std::unique_ptr<Backend> make_demo_backend();

}  // namespace framewire
