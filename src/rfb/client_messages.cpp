#include "rfb/client_messages.hpp"

#include <fmt/format.h>

#include "image/rect_bytes.hpp"

namespace framewire::rfb {
namespace {

using Type = ClientMessageType;

// Real viewers list a few dozen. The limit lets the list fit the parser's buffer.
constexpr std::size_t kMaxEncodings = 1024;
// A SetDesktopSize ends with this much for each screen.
constexpr std::size_t kScreenLayoutBytes = 16;

ByteWriter& begin(Type type, ByteWriter& out) { return out.u8(static_cast<std::uint8_t>(type)); }

bool is_qemu_key(ByteSpan front) { return front.size() > 1 && front[1] == kQemuKeySubtype; }

// How many bytes the message at the front needs, as far as the bytes that have arrived tell.
std::size_t bytes_needed(ByteSpan front, bool extended_buttons) {
  switch (static_cast<Type>(front[0])) {
    case Type::kSetPixelFormat:
      return 20;
    case Type::kSetEncodings: {
      const std::size_t count = front.size() < 4 ? 0 : ByteReader(front.subspan(2)).u16();
      if (count > kMaxEncodings) throw ProtocolError(fmt::format("it lists {} encodings", count));
      return 4 + 4 * count;
    }
    case Type::kUpdateRequest:
    case Type::kEnableContinuousUpdates:
      return 10;
    case Type::kExtension: {
      if (front.size() < kExtensionHeaderBytes) return kExtensionHeaderBytes;
      ByteReader header(front.subspan(1));
      return kExtensionHeaderBytes +
             std::min(read_extension_header(header).body_bytes, kMaxViewerFieldsBytes);
    }
    case Type::kQemu:
      return is_qemu_key(front) ? kExtendedKeyEventBytes : qemu_message_bytes(front);
    case Type::kPointerEvent:
      return pointer_event_bytes(front, extended_buttons);
    case Type::kKeyEvent:
    case Type::kCutText:
    case Type::kSetDesktopSize:
      return 8;
    case Type::kFence: {
      const std::size_t payload_bytes = front.size() < 9 ? 0 : front[8];
      if (payload_bytes > kMaxFencePayloadBytes) throw ProtocolError("its fence is too long");
      return 9 + payload_bytes;
    }
  }
  throw ProtocolError(fmt::format("it sent the unknown message type {}", front[0]));
}

// `tail_bytes` is set to the length of what follows the message's fields.
ClientMessage parse(ByteSpan fields, std::size_t& tail_bytes) {
  ByteReader in(fields);
  switch (static_cast<Type>(in.u8())) {
    case Type::kSetPixelFormat:
      in.bytes(3);
      return SetPixelFormat{PixelFormat::read(in)};
    case Type::kSetEncodings: {
      in.bytes(3);
      SetEncodings message;
      while (in.remaining() > 0) message.encodings.push_back(static_cast<Encoding>(in.u32()));
      return message;
    }
    case Type::kUpdateRequest:
      return UpdateRequest{in.u8() != 0, read_rect(in)};
    case Type::kEnableContinuousUpdates:
      return EnableContinuousUpdates{in.u8() != 0, read_rect(in)};
    case Type::kFence:
      in.bytes(3);
      return Fence{in.u32(), std::string(in.text(in.u8()))};
    case Type::kSetDesktopSize:
      in.bytes(5);
      tail_bytes = kScreenLayoutBytes * in.u8();
      return SetDesktopSize{};
    case Type::kCutText: {
      CutText header = read_cut_text_header(in);
      tail_bytes = header.length_bytes;
      return header;
    }
    case Type::kExtension: {
      const ExtensionHeader header = read_extension_header(in);
      tail_bytes = header.body_bytes - in.remaining();
      const std::optional<ViewerExtension> extension = read_viewer_extension(header.kind, in);
      if (!extension) break;
      return std::visit([](const auto& message) { return ClientMessage(message); }, *extension);
    }
    case Type::kQemu:
      if (is_qemu_key(fields)) return read_extended_key_event(in);
      return std::visit([](const auto& message) { return ClientMessage(message); }, read_qemu_message(in));
    case Type::kKeyEvent:
      return read_key_event(in);
    case Type::kPointerEvent:
      return read_pointer_event(in);
  }
  return UnusedMessage{};
}

}  // namespace

void write(const SetPixelFormat& message, ByteWriter& out) {
  message.format.write(begin(Type::kSetPixelFormat, out).u24(0));
}

void write(const SetEncodings& message, ByteWriter& out) {
  begin(Type::kSetEncodings, out).u8(0).u16(message.encodings.size());
  for (const Encoding encoding : message.encodings) out.u32(static_cast<std::uint32_t>(encoding));
}

void write(const UpdateRequest& message, ByteWriter& out) {
  write_rect(begin(Type::kUpdateRequest, out).u8(message.incremental ? 1 : 0), message.area);
}

void write(const EnableContinuousUpdates& message, ByteWriter& out) {
  write_rect(begin(Type::kEnableContinuousUpdates, out).u8(message.enable ? 1 : 0), message.area);
}

void write(const Fence& message, ByteWriter& out) {
  assert(message.payload.size() <= kMaxFencePayloadBytes);
  begin(Type::kFence, out).u24(0).u32(message.flags).u8(message.payload.size()).text(message.payload);
}

std::span<std::uint8_t> ClientParser::room() {
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= begin_;
  begin_ = 0;
  return std::span(buffer_).subspan(end_);
}

std::optional<ClientMessage> ClientParser::next() {
  while (true) {
    const std::size_t came = std::min(tail_bytes_, end_ - begin_);
    if (cut_text_) cut_text_->body.append(buffer_.begin() + begin_, buffer_.begin() + begin_ + came);
    tail_bytes_ -= came;
    begin_ += came;
    if (cut_text_ && tail_bytes_ == 0) return *std::exchange(cut_text_, std::nullopt);

    const ByteSpan front(buffer_.data() + begin_, end_ - begin_);
    const std::size_t needed = front.empty() ? 1 : bytes_needed(front, has_extended_buttons_);
    if (needed > front.size()) return std::nullopt;
    begin_ += needed;
    ClientMessage message = parse(front.first(needed), tail_bytes_);
    const auto* header = std::get_if<CutText>(&message);
    if (!header || !keeps_cut_text_ || header->length_bytes > CutText::kMaxKeptBytes) return message;
    cut_text_ = *header;
  }
}

}  // namespace framewire::rfb
