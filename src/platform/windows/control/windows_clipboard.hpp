#pragma once

#include "control/clipboard.hpp"

namespace framewire::win32 {

std::unique_ptr<Clipboard> open_clipboard(const std::stop_token& stop);

}  // namespace framewire::win32
