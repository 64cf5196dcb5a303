#pragma once

#include <vector>

#include "framewire/capture.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// The programs' top-level windows that have a title and that the user can see or bring back, so minimised
// ones too. Titles are valid UTF-8.
std::vector<WindowInfo> list_windows(const Display& display);

}  // namespace framewire::x11
