#pragma once

#include "capture/platform.hpp"

namespace framewire {

Platform windows_platform();

}  // namespace framewire
