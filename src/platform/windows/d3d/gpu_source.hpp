#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture/backend.hpp"
#include "platform/windows/d3d/screen.hpp"

namespace framewire::win32 {

struct PlacedScreen {
  std::unique_ptr<Screen> screen;
  Rect area;  // on the desktop; a window's is left empty, and follows its surfaces
};

// All that one GPU captures.
struct Scene {
  std::shared_ptr<Gpu> gpu;
  std::vector<PlacedScreen> screens;
  std::optional<Rect> area;  // the part of the desktop to show; nothing for a window
  double refresh_hz = 0;
};

// Screens -> Compositor -> ReadbackRing: all that both GPU backends do once Windows has given them a surface.
std::unique_ptr<Source> make_gpu_source(const SourceRequest& request, Scene scene);

}  // namespace framewire::win32
