#pragma once

#include <span>

#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {

// Whether a popup that `window`'s program has just shown belongs to that window. `parts` are the stacked
// windows that are known to belong to it: its frame, and its other popups. In doubt, the answer is no.
bool belongs_to(const Display& display, const StackedWindow& popup, xcb_window_t window,
                std::span<const xcb_window_t> parts, std::span<const StackedWindow> stack);

}  // namespace framewire::x11
