#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "rfb/extension_messages.hpp"
#include "rfb/input_messages.hpp"
#include "rfb/numbers.hpp"
#include "rfb/pixel_format.hpp"
#include "rfb/qemu_audio.hpp"

// What a viewer says after the handshake.
namespace framewire::rfb {

struct SetPixelFormat {
  PixelFormat format;
};

struct SetEncodings {
  std::vector<Encoding> encodings;  // the preferred first

  bool has(Encoding encoding) const { return std::ranges::find(encodings, encoding) != encodings.end(); }
};

struct UpdateRequest {
  bool incremental = false;
  Rect area;
};

struct EnableContinuousUpdates {
  bool enable = false;
  Rect area;
};

// The same in both directions.
struct Fence {
  std::uint32_t flags = 0;
  std::string payload;

  // The reply to a request. Messages are handled in order anyway, which is all that the two flags ask.
  Fence reply() const { return {flags & (kFenceBlockBefore | kFenceBlockAfter), payload}; }
};

struct SetDesktopSize {};

// An extension message that a server has no use for.
struct UnusedMessage {};

using ClientMessage = boost::mp11::mp_append<
    std::variant<SetPixelFormat, SetEncodings, UpdateRequest, EnableContinuousUpdates, Fence, SetDesktopSize,
                 QemuAudioSwitch, QemuAudioFormat, KeyEvent, PointerEvent, CutText, UnusedMessage>,
    ViewerExtension>;

void write(const SetPixelFormat& message, ByteWriter& out);
void write(const SetEncodings& message, ByteWriter& out);
void write(const UpdateRequest& message, ByteWriter& out);
void write(const EnableContinuousUpdates& message, ByteWriter& out);
void write(const Fence& message, ByteWriter& out);

// Finds the messages in a stream, in fixed memory but for a clipboard's text.
class ClientParser {
 public:
  // Where to put more bytes, and then how many came. The room is never empty once next() has given nothing.
  std::span<std::uint8_t> room();
  void received(std::size_t count) { end_ += count; }

  // Nothing until a message is complete. Throws ProtocolError.
  std::optional<ClientMessage> next();

  // The viewer has been told that it may send these.
  void expect_extended_buttons() { has_extended_buttons_ = true; }
  // Otherwise a CutText comes without its body.
  void keep_cut_text() { keeps_cut_text_ = true; }

 private:
  bool has_extended_buttons_ = false;
  bool keeps_cut_text_ = false;
  std::optional<CutText> cut_text_;  // while its body comes
  std::array<std::uint8_t, 8192> buffer_{};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::size_t tail_bytes_ = 0;  // still to come of a message that is longer than its fields
};

}  // namespace framewire::rfb
