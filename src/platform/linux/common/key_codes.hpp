#pragma once

#include <linux/input-event-codes.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "framewire/control.hpp"

// The kernel's numbers for keys and buttons, which Wayland and the portal use, and X11 with 8 added.
namespace framewire {

// Returns 0 if the kernel has no such key.
inline int evdev_code_of(std::uint8_t scan_code) {
  using Pair = std::pair<int, int>;
  constexpr auto kOthers = std::to_array<Pair>({
      {0x54, KEY_SYSRQ},     {0x59, KEY_KPEQUAL},      {0x70, KEY_KATAKANAHIRAGANA},
      {0x71, KEY_HANJA},     {0x72, KEY_HANGEUL},      {0x73, KEY_RO},
      {0x79, KEY_HENKAN},    {0x7b, KEY_MUHENKAN},     {0x7d, KEY_YEN},
      {0x7e, KEY_KPCOMMA},   {0x90, KEY_PREVIOUSSONG}, {0x99, KEY_NEXTSONG},
      {0x9c, KEY_KPENTER},   {0x9d, KEY_RIGHTCTRL},    {0xa0, KEY_MUTE},
      {0xa2, KEY_PLAYPAUSE}, {0xa4, KEY_STOPCD},       {0xae, KEY_VOLUMEDOWN},
      {0xb0, KEY_VOLUMEUP},  {0xb5, KEY_KPSLASH},      {0xb7, KEY_SYSRQ},
      {0xb8, KEY_RIGHTALT},  {0xc6, KEY_PAUSE},        {0xc7, KEY_HOME},
      {0xc8, KEY_UP},        {0xc9, KEY_PAGEUP},       {0xcb, KEY_LEFT},
      {0xcd, KEY_RIGHT},     {0xcf, KEY_END},          {0xd0, KEY_DOWN},
      {0xd1, KEY_PAGEDOWN},  {0xd2, KEY_INSERT},       {0xd3, KEY_DELETE},
      {0xdb, KEY_LEFTMETA},  {0xdc, KEY_RIGHTMETA},    {0xdd, KEY_COMPOSE},
      {0xe9, KEY_FORWARD},   {0xea, KEY_BACK},
  });
  const auto other = std::ranges::find(kOthers, int{scan_code}, &Pair::first);
  if (other != kOthers.end()) return other->second;
  return scan_code <= KEY_F12 ? scan_code : 0;
}

inline int evdev_code_of(MouseButton button) {
  constexpr std::array kCodes{BTN_LEFT, BTN_MIDDLE, BTN_RIGHT, BTN_SIDE, BTN_EXTRA};
  return kCodes.at(static_cast<std::size_t>(button));
}

}  // namespace framewire
