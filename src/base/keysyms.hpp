#pragma once

#include <cstdint>

// X11's numbers for what a key means, which RFB uses too.
namespace framewire {

inline constexpr std::uint32_t kBackspaceKeysym = 0xff08;
inline constexpr std::uint32_t kTabKeysym = 0xff09;
inline constexpr std::uint32_t kReturnKeysym = 0xff0d;
inline constexpr std::uint32_t kEscapeKeysym = 0xff1b;
inline constexpr std::uint32_t kPrintKeysym = 0xff61;
inline constexpr std::uint32_t kF1Keysym = 0xffbe;
inline constexpr std::uint32_t kShiftKeysym = 0xffe1;
inline constexpr std::uint32_t kRightShiftKeysym = 0xffe2;
inline constexpr std::uint32_t kControlKeysym = 0xffe3;
inline constexpr std::uint32_t kAltKeysym = 0xffe9;
inline constexpr std::uint32_t kRightAltKeysym = 0xffea;
inline constexpr std::uint32_t kSuperKeysym = 0xffeb;
inline constexpr std::uint32_t kDeleteKeysym = 0xffff;

inline std::uint32_t keysym_of(char32_t character) {
  if (character == '\n') return kReturnKeysym;
  if (character == '\t') return kTabKeysym;
  return character <= 0xff ? character : 0x01000000 + character;
}

}  // namespace framewire
