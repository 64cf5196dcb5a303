#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture/backend.hpp"
#include "platform/windows/d3d/screen.hpp"

namespace framewire::win32 {

struct PlacedScreen {
  std::unique_ptr<Screen> screen;
  // The screen's place on the desktop. For a window it starts out empty, and follows the size of the
  // surfaces.
  Rect area;
};

// All that one GPU captures.
struct GpuScene {
  std::shared_ptr<Gpu> gpu;
  std::vector<PlacedScreen> screens;
  std::optional<Rect> area;  // the part of the desktop to show; nothing for a window
  double refresh_hz = 0;
};

// Makes the source that both GPU backends use. Surfaces go from the screens through a Compositor to a
// ReadbackRing.
std::unique_ptr<Source> make_gpu_source(const SourceRequest& request, GpuScene scene);

}  // namespace framewire::win32
