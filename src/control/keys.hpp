#pragma once

#include <span>

#include "framewire/control.hpp"

namespace framewire {

// The scan code of a key that has the same place in every layout, such as Shift, F1 or an arrow; else 0.
std::uint8_t fixed_scan_code(std::uint32_t keysym);

// Caps Lock and its kin. A keysym says what to type already, so these would only spoil it.
bool is_lock_keysym(std::uint32_t keysym);

// Shift, Ctrl and Alt.
bool is_modifier(Key key);

// Whether desktops keep this press for themselves, to switch windows or start programs.
bool is_desktop_shortcut(Key pressed, std::span<const Key> held);
// Whether users commonly make a shortcut of it too. This is for desktops that do not tell their shortcuts.
bool is_common_shortcut(Key pressed, std::span<const Key> held);

}  // namespace framewire
