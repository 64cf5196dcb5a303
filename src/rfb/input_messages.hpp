#pragma once

#include <string>

#include "base/bytes.hpp"
#include "framewire/control.hpp"

// RFB's messages for keys, the pointer and the clipboard.
namespace framewire::rfb {

// A key with a scan code is sent as QEMU's extended key event.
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

// Clipboard text, or a message of the extended clipboard. It has the same fields in both directions.
struct CutText {
  // CRLF can double the longest text, and compression can add a little to it.
  static constexpr std::size_t kMaxKeptBytes = 2 * kMaxClipboardBytes + 4096;

  bool is_extended = false;
  std::size_t length_bytes = 0;
  std::string body;  // empty if the body was dropped unread
};

// The length of the PointerEvent at the front. With extended buttons, the highest bit of the button mask
// announces one more byte.
std::size_t pointer_event_bytes(ByteSpan front, bool extended_buttons);

// The readers begin after the message type, and throw ProtocolError.
KeyEvent read_key_event(ByteReader in);
KeyEvent read_extended_key_event(ByteReader in);
PointerEvent read_pointer_event(ByteReader in);
// Reads the 7 bytes of the header, and leaves the body for the caller to read.
CutText read_cut_text_header(ByteReader in);

void write(const KeyEvent& message, ByteWriter& out);
// The back and forward buttons need a server that takes extended buttons.
void write(const PointerEvent& message, ByteWriter& out);

inline constexpr std::uint8_t kQemuKeySubtype = 0;
inline constexpr std::size_t kExtendedKeyEventBytes = 12;

}  // namespace framewire::rfb
