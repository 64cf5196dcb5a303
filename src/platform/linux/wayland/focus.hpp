#pragma once

#include <optional>

#include "platform/linux/wayland/compositor.hpp"

// Where the focused window is, through wlr-foreign-toplevel-management.
namespace framewire::wayland {

bool tells_focus(const Compositor& compositor);

// The box round the monitors that show the focused window, which is empty if none does. Nothing if no window
// has the focus, as while a launcher or a locker has the keyboard. Throws SourceFailure.
std::optional<Rect> focused_monitors(Compositor& compositor);

}  // namespace framewire::wayland
