#pragma once

#include "platform/windows/common/windows_backend.hpp"

namespace framewire::win32 {

std::unique_ptr<Backend> make_wgc_backend(BackendParts parts, bool for_controlled_window);

}  // namespace framewire::win32
