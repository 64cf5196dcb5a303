#pragma once

#include "platform/windows/d3d/gpu.hpp"

namespace framewire::app {

// How fast the CPU reads a 1080p picture that the GPU has just copied into a staging texture with this
// access. Frames are writable maps, and would be very slow to read if a driver left those uncached. Throws
// Error.
double mapped_read_gb_per_s(win32::Gpu& gpu, D3D11_MAP access);

}  // namespace framewire::app
