#pragma once

#include "platform/windows/d3d/gpu_source.hpp"

namespace framewire::win32 {

// Shows an area of the desktop whose monitors hang on several GPUs. They share no textures, so each reads
// back its own part, and the CPU joins and scales them.
std::unique_ptr<Source> make_mosaic(const SourceRequest& request, Rect area, std::vector<Scene> scenes);

}  // namespace framewire::win32
