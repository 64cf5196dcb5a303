#pragma once

#include <memory>

#include "capture/backend.hpp"
#include "platform/windows/common/target_memory.hpp"

namespace framewire::win32 {

std::unique_ptr<Backend> make_dxgi_backend(std::shared_ptr<TargetMemory> memory, bool for_window);
std::unique_ptr<Backend> make_wgc_backend(std::shared_ptr<TargetMemory> memory, bool for_controlled_window);
std::unique_ptr<Backend> make_gdi_backend(std::shared_ptr<TargetMemory> memory);

}  // namespace framewire::win32
