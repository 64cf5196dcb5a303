#include "control/keys.hpp"

#include <algorithm>
#include <array>

#include "base/keysyms.hpp"

namespace framewire {
namespace {

enum ScanCode : std::uint8_t {
  kEscape = 0x01,
  kTab = 0x0f,
  kLeftControl = 0x1d,
  kGrave = 0x29,
  kLeftShift = 0x2a,
  kRightShift = 0x36,
  kLeftAlt = 0x38,
  kSpace = 0x39,
  kF1 = 0x3b,
  kF10 = 0x44,
  kPrint = 0x54,
  kF11 = 0x57,
  kF12 = 0x58,
  kRightControl = 0x9d,
  kRightAlt = 0xb8,
  kLeftSuper = 0xdb,
  kRightSuper = 0xdc,
};

struct FixedKey {
  std::uint32_t keysym;
  std::uint8_t scan_code;
};

constexpr auto kFixedKeys = std::to_array<FixedKey>({
    {0x0020, kSpace},         // Space
    {0xfe03, kRightAlt},      // AltGr
    {0xfe20, kTab},           // with Shift
    {0xff08, 0x0e},           // Backspace
    {0xff09, kTab},           // Tab
    {0xff0d, 0x1c},           // Return
    {0xff13, 0xc6},           // Pause
    {0xff1b, kEscape},        // Escape
    {0xff50, 0xc7},           // Home
    {0xff51, 0xcb},           // Left
    {0xff52, 0xc8},           // Up
    {0xff53, 0xcd},           // Right
    {0xff54, 0xd0},           // Down
    {0xff55, 0xc9},           // Page Up
    {0xff56, 0xd1},           // Page Down
    {0xff57, 0xcf},           // End
    {0xff61, kPrint},         // Print
    {0xff63, 0xd2},           // Insert
    {0xff67, 0xdd},           // Menu
    {0xff8d, 0x9c},           // the keypad's Enter
    {0xff9e, 0xd2},           // the keypad's Insert
    {0xff9f, 0xd3},           // the keypad's Delete
    {0xffc8, kF11},           // F11
    {0xffc9, kF12},           // F12
    {0xffe1, kLeftShift},     // left Shift
    {0xffe2, kRightShift},    // right Shift
    {0xffe3, kLeftControl},   // Left Control
    {0xffe4, kRightControl},  // Right Control
    {0xffe7, kLeftAlt},       // Meta
    {0xffe8, kRightAlt},      // Meta
    {0xffe9, kLeftAlt},       // Left Alt
    {0xffea, kRightAlt},      // Right Alt
    {0xffeb, kLeftSuper},     // left Super
    {0xffec, kRightSuper},    // right Super
    {0xffff, 0xd3},           // Delete
});

constexpr std::uint32_t kKeypadHomeKeysym = 0xff95;
constexpr std::uint32_t kHomeKeysym = 0xff50;

std::uint8_t place_of(Key key) {
  if (key.scan_code != 0) return key.scan_code;
  return key.keysym == '`' ? std::uint8_t{kGrave} : fixed_scan_code(key.keysym);
}

bool holds_place(std::span<const Key> held, std::uint8_t place) {
  return std::ranges::count(held, place, place_of) > 0;
}

bool holds_control(std::span<const Key> held) {
  return holds_place(held, kLeftControl) || holds_place(held, kRightControl);
}

bool is_function_key(std::uint8_t place) {
  return (place >= kF1 && place <= kF10) || place == kF11 || place == kF12;
}

// Whether a program's window is meant to get the key. Super, Print and the keys for media and power are not
// for programs.
bool is_for_programs(Key key) {
  constexpr auto kExtended =
      std::to_array<std::uint8_t>({0x9c, kRightControl, 0xb5, kRightAlt, 0xc6, 0xc7, 0xc8, 0xc9, 0xcb, 0xcd,
                                   0xcf, 0xd0, 0xd1, 0xd2, 0xd3, 0xdd});
  // These are the extra keys of Japanese and Brazilian keyboards.
  constexpr auto kNational = std::to_array<std::uint8_t>({0x70, 0x73, 0x79, 0x7b, 0x7d, 0x7e});
  const std::uint8_t place = place_of(key);
  if (place != 0) {
    return (place <= kF12 && place != kPrint) || std::ranges::count(kExtended, place) > 0 ||
           std::ranges::count(kNational, place) > 0;
  }
  const auto is_within = [&](std::uint32_t first, std::uint32_t last) {
    return key.keysym >= first && key.keysym <= last;
  };
  const bool is_character = is_within(0x20, 0x20ff) || is_within(0x01000020, 0x0110ffff);
  const bool is_dead = is_within(0xfe50, 0xfe6f);
  const bool is_on_keypad = is_within(0xff80, 0xffbd);
  return is_character || is_dead || is_on_keypad;
}

}  // namespace

std::uint8_t fixed_scan_code(std::uint32_t keysym) {
  if (keysym >= kF1Keysym && keysym <= kF1Keysym + (kF10 - kF1))
    return static_cast<std::uint8_t>(kF1 + (keysym - kF1Keysym));
  // The keypad has Home, the arrows, the pages and End in the same order.
  if (keysym >= kKeypadHomeKeysym && keysym < kKeypadHomeKeysym + 8)
    keysym -= kKeypadHomeKeysym - kHomeKeysym;
  const auto found = std::ranges::find(kFixedKeys, keysym, &FixedKey::keysym);
  return found == kFixedKeys.end() ? 0 : found->scan_code;
}

bool is_lock_keysym(std::uint32_t keysym) {
  constexpr auto kLocks = std::to_array<std::uint32_t>({0xff14, 0xff7f, 0xffe5, 0xffe6});
  return std::ranges::count(kLocks, keysym) > 0;
}

bool is_modifier(Key key) {
  constexpr std::array kModifiers{kLeftShift, kRightShift, kLeftControl, kRightControl, kLeftAlt, kRightAlt};
  return std::ranges::count(kModifiers, place_of(key)) > 0;
}

std::optional<LockState> lock_shown_by(Key key, std::span<const Key> held) {
  if (begins_shortcut(held)) return std::nullopt;
  const bool has_shift = holds_place(held, kLeftShift) || holds_place(held, kRightShift);
  if (is_latin_letter(key.keysym)) return LockState{LockKey::kCaps, (key.keysym <= 'Z') != has_shift};
  // Systems differ in what Shift does on the keypad.
  if (has_shift) return std::nullopt;
  constexpr std::uint32_t kKeypadDeleteKeysym = 0xff9f;
  constexpr std::uint32_t kKeypadZeroKeysym = 0xffb0;
  if (key.keysym >= kKeypadHomeKeysym && key.keysym <= kKeypadDeleteKeysym)
    return LockState{LockKey::kNum, false};
  if (key.keysym >= kKeypadZeroKeysym && key.keysym <= kKeypadZeroKeysym + 9)
    return LockState{LockKey::kNum, true};
  return std::nullopt;
}

bool begins_shortcut(std::span<const Key> held) {
  // The place of the right Alt may be AltGr's, so only its keysym tells.
  return holds_control(held) || holds_place(held, kLeftAlt) ||
         std::ranges::count(held, kRightAltKeysym, &Key::keysym) > 0 || holds_place(held, kLeftSuper) ||
         holds_place(held, kRightSuper);
}

bool is_alt_gr_keysym(std::uint32_t keysym) {
  constexpr std::uint32_t kLevel3Shift = 0xfe03;
  constexpr std::uint32_t kLevel5Shift = 0xfe11;
  constexpr std::uint32_t kModeSwitch = 0xff7e;
  return keysym == kLevel3Shift || keysym == kLevel5Shift || keysym == kModeSwitch;
}

bool is_latin_letter(std::uint32_t keysym) { return (keysym | 0x20) >= 'a' && (keysym | 0x20) <= 'z'; }

bool is_national_keysym(std::uint32_t keysym) {
  return (keysym > '~' && keysym <= 0x20ff) || (keysym >= 0xfe50 && keysym <= 0xfe6f) ||
         (keysym >= 0x01000080 && keysym <= 0x0110ffff);
}

bool is_desktop_shortcut(Key pressed, std::span<const Key> held) {
  const bool control = holds_control(held);
  const bool alt = holds_place(held, kLeftAlt) || holds_place(held, kRightAlt);
  const std::uint8_t place = place_of(pressed);
  // Some layouts have characters on AltGr with the grave or the space key, so only the left Alt counts there.
  const bool switches = place == kTab || place == kEscape || is_function_key(place) ||
                        (holds_place(held, kLeftAlt) && (place == kGrave || place == kSpace));
  return !is_for_programs(pressed) || (control && alt) || (alt && switches) || (control && place == kEscape);
}

bool is_common_shortcut(Key pressed, std::span<const Key> held) {
  if (is_modifier(pressed)) return false;
  return holds_place(held, kLeftAlt) || (holds_control(held) && is_function_key(place_of(pressed)));
}

}  // namespace framewire
