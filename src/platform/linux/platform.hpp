#pragma once

#include "capture/platform.hpp"

namespace framewire {

// The environment decides between X11 and Wayland, and the build options decide what is compiled in.
Platform linux_platform();

}  // namespace framewire
