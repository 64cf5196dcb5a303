#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/windows/common/target_memory.hpp"

namespace framewire::win32 {

std::unique_ptr<Backend> make_dxgi_backend(std::shared_ptr<TargetMemory> memory, bool for_window);
// A call to Windows.Graphics.Capture that takes longer than `call_timeout` counts as hung.
std::unique_ptr<Backend> make_wgc_backend(std::shared_ptr<TargetMemory> memory, bool for_controlled_window,
                                          Duration call_timeout = 3s);
std::unique_ptr<Backend> make_gdi_backend(std::shared_ptr<TargetMemory> memory);

}  // namespace framewire::win32
