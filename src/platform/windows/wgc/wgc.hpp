#pragma once

#include "platform/windows/common/windows_backend.hpp"

namespace framewire::win32 {

// A call to Windows.Graphics.Capture that takes longer than `call_timeout` counts as hung.
std::unique_ptr<Backend> make_wgc_backend(BackendParts parts, bool for_controlled_window,
                                          Duration call_timeout = 3s);

}  // namespace framewire::win32
