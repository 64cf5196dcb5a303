#pragma once

#include <memory>

#include "framewire/capture.hpp"
#include "platform/linux/x11/target.hpp"

namespace framewire::x11 {

// One window's own pixels, or black where it has none, with its menus and tooltips over them.
std::unique_ptr<Target> make_window_target(const Display& display, xcb_window_t window,
                                           const CaptureOptions& options);

}  // namespace framewire::x11
