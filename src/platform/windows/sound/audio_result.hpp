#pragma once

#include <string_view>

#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {

// Throws an Error for a failure, in words that say what to do about it.
void check_audio(std::string_view call, HRESULT result);

}  // namespace framewire::win32
