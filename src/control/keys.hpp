#pragma once

#include <span>

#include "framewire/control.hpp"

namespace framewire {

// The scan code of a key that has the same place in every layout, such as Shift, F1 or an arrow; else 0.
std::uint8_t fixed_scan_code(std::uint32_t keysym);

// Whether the keysym is Caps Lock or one of its kin. A keysym says what to type already, so a lock would only
// spoil it.
bool is_lock_keysym(std::uint32_t keysym);

// Whether the key is Shift, Ctrl or Alt.
bool is_modifier(Key key);

// Whether desktops keep this press for themselves, to switch windows or start programs.
bool is_desktop_shortcut(Key pressed, std::span<const Key> held);
// Whether users commonly make a shortcut of this press. This guess is for desktops that do not tell their
// shortcuts.
bool is_common_shortcut(Key pressed, std::span<const Key> held);

}  // namespace framewire
