#pragma once

#include "control/clipboard.hpp"

namespace framewire::wayland {

// Null if the compositor has neither ext-data-control nor wlr-data-control.
std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop);

// Whether the compositor is Mutter, which keeps XWayland's clipboard the same whichever window has the focus.
bool is_mutter(const std::stop_token& stop);

}  // namespace framewire::wayland
