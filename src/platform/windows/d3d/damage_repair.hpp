#pragma once

#include <memory>

#include "platform/windows/d3d/screen.hpp"

namespace framewire::win32 {

inline constexpr Duration kRepairDelay = 1s;

// Windows' lists of changed rectangles can miss a change. So kRepairDelay after a surface whose list was
// trusted, the returned screen lends a wholly damaged one, also if Windows has sent nothing since.
std::unique_ptr<Screen> with_damage_repair(std::unique_ptr<Screen> screen, std::shared_ptr<Gpu> gpu);

}  // namespace framewire::win32
