#include "control/copy_delay.hpp"

#include "control/keys.hpp"

namespace framewire {

Duration CopyDelay::after(const Input& input) {
  constexpr std::uint8_t kLeftControlPlace = 0x1d;
  constexpr std::uint8_t kRightControlPlace = 0x9d;
  constexpr std::uint8_t kLeftShiftPlace = 0x2a;
  constexpr std::uint8_t kRightShiftPlace = 0x36;
  constexpr std::uint8_t kXPlace = 0x2d;
  constexpr std::uint8_t kCPlace = 0x2e;
  constexpr std::uint8_t kInsertPlace = 0xd2;
  constexpr std::uint8_t kDeletePlace = 0xd3;

  if (std::holds_alternative<ButtonInput>(input)) return kAfterOtherInput;
  const auto* stroke = std::get_if<KeyInput>(&input);
  if (!stroke) return {};
  const auto& [key, down] = *stroke;
  const std::uint8_t place = key.scan_code != 0 ? key.scan_code : fixed_scan_code(key.keysym);
  const bool is_control = place == kLeftControlPlace || place == kRightControlPlace;
  const bool is_shift = place == kLeftShiftPlace || place == kRightShiftPlace;
  if (is_control) holds_control_ = down;
  if (is_shift) holds_shift_ = down;
  if (!down || is_control || is_shift) return {};

  // The desktop's layout is not known here, so both the place and the viewer's symbol count.
  const bool is_c_or_x = place == kCPlace || place == kXPlace ||
                         is_same_key({.keysym = key.keysym}, {.keysym = 'c'}) ||
                         is_same_key({.keysym = key.keysym}, {.keysym = 'x'});
  const bool copies =
      (holds_control_ && (is_c_or_x || place == kInsertPlace)) || (holds_shift_ && place == kDeletePlace);
  return copies ? kAfterCopyKey : kAfterOtherInput;
}

}  // namespace framewire
