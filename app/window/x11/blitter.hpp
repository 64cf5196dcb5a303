#pragma once

#include <cstdint>
#include <string>

#include "app/window/blitter.hpp"

namespace framewire::app {

// The window must have our pixel format. Returns null unless the X server can share memory with us.
std::unique_ptr<Blitter> make_x11_blitter(const std::string& display, std::uint32_t window);

bool x11_display_has_gpu(const std::string& display);

}  // namespace framewire::app
