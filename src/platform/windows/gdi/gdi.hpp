#pragma once

#include "platform/windows/common/windows_backend.hpp"

namespace framewire::win32 {

std::unique_ptr<Backend> make_gdi_backend(BackendParts parts);

}  // namespace framewire::win32
