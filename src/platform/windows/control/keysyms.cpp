#include "platform/windows/control/keysyms.hpp"

#include <windows.h>

#include <map>
#include <string_view>

namespace framewire::win32 {
namespace {

constexpr std::uint32_t kFirstUnicodeKeysym = 0x01000000;

// An old keysym is the number of a character set, followed by a byte of that set.
char32_t from_character_set(std::uint32_t keysym) {
  const std::map<std::uint32_t, UINT> code_pages{{0x01, 28592}, {0x02, 28593}, {0x03, 28594},
                                                 {0x05, 28596}, {0x06, 20866}, {0x07, 28597},
                                                 {0x0c, 28598}, {0x0d, 874},   {0x13, 28605}};
  const auto code_page = code_pages.find(keysym >> 8);
  const auto byte = static_cast<char>(keysym);
  wchar_t character = 0;
  if (code_page != code_pages.end()) MultiByteToWideChar(code_page->second, 0, &byte, 1, &character, 1);
  return character;
}

// The runs of keysyms that follow no character set.
char32_t from_run(std::uint32_t keysym) {
  constexpr std::pair<std::uint32_t, std::u32string_view> kRuns[] = {
      {0x06a1, U"ђѓёєѕіїјљњћќґўџ№ЂЃЁЄЅІЇЈЉЊЋЌҐЎЏ"},
      {0x07a1, U"ΆΈΉΊΪ?ΌΎΫ?Ώ??΅―?άέήίϊΐόύϋΰώ"},
      {0x07d2, U"Σ"},
      {0x07f2, U"σς"},
      {0x0aa9, U"—–???…"},
      {0x0ad0, U"‘’“”"},
      {0x0afd, U"‚„"},
      {0x20ac, U"€"},
      {0xffaa, U"*+,-./0123456789"},  // the keypad
      {0xffbd, U"="},
  };
  for (const auto& [first, characters] : kRuns) {
    if (keysym >= first && keysym - first < characters.size()) return characters[keysym - first];
  }
  return 0;
}

}  // namespace

char32_t character_of(std::uint32_t keysym) {
  if (keysym >= ' ' && keysym <= 0xff) return keysym;
  if (keysym >= kFirstUnicodeKeysym + ' ' && keysym <= kFirstUnicodeKeysym + 0x10ffff)
    return keysym - kFirstUnicodeKeysym;
  const char32_t in_run = from_run(keysym);
  if (in_run == '?') return 0;
  return in_run != 0 ? in_run : from_character_set(keysym);
}

DeadKey dead_key_of(std::uint32_t keysym) {
  constexpr std::uint32_t kDeadGrave = 0xfe50;
  constexpr std::u32string_view kCombining =
      U"\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328";
  constexpr std::u32string_view kSpacing = U"`´^~¯˘˙¨°˝ˇ¸˛";
  if (keysym < kDeadGrave || keysym - kDeadGrave >= kCombining.size()) return {};
  return {kCombining[keysym - kDeadGrave], kSpacing[keysym - kDeadGrave]};
}

}  // namespace framewire::win32
