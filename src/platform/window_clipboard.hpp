#pragma once

#include "control/clipboard.hpp"

namespace framewire {

// The native Platform's open_clipboard_for_window, for a viewer that captures nothing.
std::unique_ptr<Clipboard> open_clipboard_for_window(const std::stop_token& stop);

}  // namespace framewire
