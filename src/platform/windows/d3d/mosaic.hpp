#pragma once

#include "platform/windows/d3d/gpu_source.hpp"

namespace framewire::win32 {

// Shows an area of the desktop whose monitors hang on several GPUs. GPUs share no textures, so each reads
// back its own monitors, and the CPU joins and scales the pictures.
std::unique_ptr<Source> make_mosaic(const SourceRequest& request, Rect area, std::vector<GpuScene> scenes);

}  // namespace framewire::win32
