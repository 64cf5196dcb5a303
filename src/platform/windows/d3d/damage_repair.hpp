#pragma once

#include <memory>

#include "platform/windows/d3d/screen.hpp"

namespace framewire::win32 {

// A repair reads a whole picture back from the GPU, so repairs are rare.
inline constexpr Duration kRepairDelay = 1s;

// Windows' lists of changed rectangles can miss a change. So the returned screen lends a wholly damaged
// surface whenever a RepairSchedule says, also if Windows has sent nothing since.
std::unique_ptr<Screen> with_damage_repair(std::unique_ptr<Screen> screen, std::shared_ptr<Gpu> gpu);

}  // namespace framewire::win32
