#pragma once

#include <memory>
#include <string>
#include <vector>

#include "capture/x11/target.hpp"
#include "framewire/capture.hpp"

namespace framewire::x11 {

// The programs' top-level windows that have a title, minimised ones too.
std::vector<WindowInfo> list_windows(const Display& display);

std::unique_ptr<Target> make_window_target(const Display& display, xcb_window_t window,
                                           const CaptureOptions& options);

}  // namespace framewire::x11
