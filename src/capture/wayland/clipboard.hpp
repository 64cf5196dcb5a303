#pragma once

#include "capture/input/clipboard.hpp"

namespace framewire::wayland {

// Null if the compositor lacks wlr-data-control.
std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop);

}  // namespace framewire::wayland
