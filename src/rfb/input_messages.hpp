#pragma once

#include <string>

#include "base/bytes.hpp"
#include "framewire/control.hpp"

// RFB's messages for keys, the pointer and the clipboard.
namespace framewire::rfb {

// With a scan code it goes as QEMU's extended key event.
struct KeyEvent {
  Key key;
  bool down = false;
};

// The bits of a PointerEvent. A wheel turns by a notch each time that its bit is set.
enum PointerBit : std::uint16_t {
  kLeftButton = 1 << 0,
  kMiddleButton = 1 << 1,
  kRightButton = 1 << 2,
  kWheelUp = 1 << 3,
  kWheelDown = 1 << 4,
  kWheelLeft = 1 << 5,
  kWheelRight = 1 << 6,
  kBackButton = 1 << 7,
  kForwardButton = 1 << 8,
};

PointerBit bit_of(MouseButton button);

struct PointerEvent {
  Point at;
  std::uint16_t bits = 0;
};

// The same in both directions.
struct CutText {
  // The longest text, as CRLF and compression can leave it.
  static constexpr std::size_t kMaxKeptBytes = 2 * kMaxClipboardBytes + 4096;

  bool is_extended = false;
  std::size_t length_bytes = 0;
  std::string body;  // empty if it was dropped unread
};

// With extended buttons, the last bit of the first byte announces one more byte.
std::size_t pointer_event_bytes(ByteSpan front, bool extended_buttons);

// All of these begin after the message type. They throw ProtocolError.
KeyEvent read_key_event(ByteReader in);
KeyEvent read_extended_key_event(ByteReader in);
PointerEvent read_pointer_event(ByteReader in);
// Its 7 bytes leave the body for the caller to read.
CutText read_cut_text_header(ByteReader in);

void write(const KeyEvent& message, ByteWriter& out);
// For a server that takes extended buttons.
void write(const PointerEvent& message, ByteWriter& out);

inline constexpr std::uint8_t kQemuKeySubtype = 0;
inline constexpr std::size_t kExtendedKeyEventBytes = 12;

}  // namespace framewire::rfb
