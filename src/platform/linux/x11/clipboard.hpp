#pragma once

#include "control/clipboard.hpp"

namespace framewire::x11 {

// The selection CLIPBOARD of the display that the environment names.
std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop);

}  // namespace framewire::x11
