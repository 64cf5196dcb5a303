#pragma once

#include <SDL_keyboard.h>

#include <algorithm>
#include <array>
#include <cstdint>

#include "base/keysyms.hpp"

// X11's keysyms for what SDL reports.
namespace framewire::app {

// Returns 0 for a key that types a character, or that has no keysym here.
inline std::uint32_t function_keysym_of(SDL_Keycode key) {
  if (key >= SDLK_F1 && key <= SDLK_F12) return kF1Keysym + (key - SDLK_F1);
  using Pair = std::pair<SDL_Keycode, std::uint32_t>;
  constexpr auto kKeysyms = std::to_array<Pair>({
      {SDLK_BACKSPACE, kBackspaceKeysym},
      {SDLK_TAB, kTabKeysym},
      {SDLK_RETURN, kReturnKeysym},
      {SDLK_ESCAPE, kEscapeKeysym},
      {SDLK_HOME, 0xff50},
      {SDLK_LEFT, 0xff51},
      {SDLK_UP, 0xff52},
      {SDLK_RIGHT, 0xff53},
      {SDLK_DOWN, 0xff54},
      {SDLK_PAGEUP, 0xff55},
      {SDLK_PAGEDOWN, 0xff56},
      {SDLK_END, 0xff57},
      {SDLK_INSERT, 0xff63},
      {SDLK_DELETE, kDeleteKeysym},
      {SDLK_KP_ENTER, 0xff8d},
      {SDLK_LSHIFT, kShiftKeysym},
      {SDLK_RSHIFT, kRightShiftKeysym},
      {SDLK_LCTRL, kControlKeysym},
      {SDLK_RCTRL, 0xffe4},
      {SDLK_LALT, kAltKeysym},
      {SDLK_RALT, kRightAltKeysym},
      {SDLK_LGUI, kSuperKeysym},
      {SDLK_RGUI, 0xffec},
  });
  const auto found = std::ranges::find(kKeysyms, key, &Pair::first);
  return found == kKeysyms.end() ? 0 : found->second;
}

// The keysym of one of the keypad's digits or of its point, as Num Lock makes it. 0 for any other key.
inline std::uint32_t keypad_keysym_of(SDL_Scancode key, bool has_num_lock) {
  if (key < SDL_SCANCODE_KP_1 || key > SDL_SCANCODE_KP_PERIOD) return 0;
  constexpr auto kDigits = std::to_array<std::uint32_t>(
      {0xffb1, 0xffb2, 0xffb3, 0xffb4, 0xffb5, 0xffb6, 0xffb7, 0xffb8, 0xffb9, 0xffb0, 0xffae});
  constexpr auto kMoves = std::to_array<std::uint32_t>(
      {0xff9c, 0xff99, 0xff9b, 0xff96, 0xff9d, 0xff98, 0xff95, 0xff97, 0xff9a, 0xff9e, 0xff9f});
  return (has_num_lock ? kDigits : kMoves).at(key - SDL_SCANCODE_KP_1);
}

}  // namespace framewire::app
