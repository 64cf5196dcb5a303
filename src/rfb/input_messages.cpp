#include "rfb/input_messages.hpp"

#include <array>

#include "rfb/numbers.hpp"

namespace framewire::rfb {
namespace {

constexpr std::uint8_t kMoreButtons = 0x80;
constexpr int kPlainButtonBits = 7;

ByteWriter& begin_input(ClientMessageType type, ByteWriter& out) {
  return out.u8(static_cast<std::uint8_t>(type));
}

}  // namespace

PointerBit bit_of(MouseButton button) {
  constexpr std::array kBits{kLeftButton, kMiddleButton, kRightButton, kBackButton, kForwardButton};
  return kBits.at(static_cast<std::size_t>(button));
}

std::size_t pointer_event_bytes(ByteSpan front, bool extended_buttons) {
  return extended_buttons && front.size() > 1 && (front[1] & kMoreButtons) != 0 ? 7 : 6;
}

KeyEvent read_key_event(ByteReader in) {
  const bool down = in.u8() != 0;
  in.bytes(2);  // padding
  return {{.keysym = in.u32()}, down};
}

KeyEvent read_extended_key_event(ByteReader in) {
  in.u8();  // the subtype
  const bool down = in.u16() != 0;
  const std::uint32_t keysym = in.u32();
  const std::uint32_t scan_code = in.u32();
  return {{static_cast<std::uint8_t>(scan_code <= UINT8_MAX ? scan_code : 0), keysym}, down};
}

PointerEvent read_pointer_event(ByteReader in) {
  std::uint16_t bits = in.u8();
  const Point at{in.u16(), in.u16()};
  if (in.remaining() > 0) bits = (bits & ~kMoreButtons) | (in.u8() & 0b11) << kPlainButtonBits;
  return {at, bits};
}

CutText read_cut_text_header(ByteReader in) {
  in.bytes(3);  // padding
  const std::int64_t length = static_cast<std::int32_t>(in.u32());
  if (std::abs(length) > kMaxCutTextBytes) throw ProtocolError("its clipboard text is too long");
  return {.is_extended = length < 0, .length_bytes = static_cast<std::size_t>(std::abs(length))};
}

void write(const KeyEvent& message, ByteWriter& out) {
  const auto& [key, down] = message;
  if (key.scan_code == 0) {
    begin_input(ClientMessageType::kKeyEvent, out).u8(down ? 1 : 0).u16(0).u32(key.keysym);
  } else {
    begin_input(ClientMessageType::kQemu, out)
        .u8(kQemuKeySubtype)
        .u16(down ? 1 : 0)
        .u32(key.keysym)
        .u32(key.scan_code);
  }
}

void write(const PointerEvent& message, ByteWriter& out) {
  const int more = message.bits >> kPlainButtonBits;
  begin_input(ClientMessageType::kPointerEvent, out).u8(message.bits | (more != 0 ? kMoreButtons : 0));
  out.u16(message.at.x).u16(message.at.y);
  if (more != 0) out.u8(more);
}

}  // namespace framewire::rfb
