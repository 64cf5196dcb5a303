#include "rfb/extension_messages.hpp"

#include "base/text.hpp"
#include "rfb/numbers.hpp"

namespace framewire::rfb {
namespace {

enum class Kind : std::uint16_t { kHello = 1, kHeartbeat, kCaptureTime, kRate, kShareStatus, kGoodbye };

constexpr std::size_t kMaxReasonBytes = 1024;

void write_body(const CaptureTime& message, ByteWriter& out) {
  out.u64(message.captured_us).u32(message.age_us);
}

void write_body(const Rate& message, ByteWriter& out) { out.u32(message.millihertz); }

void write_body(const ShareStatus& message, ByteWriter& out) {
  const std::string_view reason = std::string_view(message.reason).substr(0, kMaxReasonBytes);
  out.u8(static_cast<std::uint8_t>(message.state)).u16(static_cast<std::uint16_t>(message.code));
  out.u16(reason.size()).text(reason);
}

template <typename Message>
requires std::is_empty_v<Message>
void write_body(const Message& /*message*/, ByteWriter& /*out*/) {}

// A server can speak only for its capture. Any other code would pass for the viewer's own finding.
ErrorCode cause_of_pause(std::uint16_t number) {
  using enum ErrorCode;
  for (const ErrorCode code :
       {kNone, kNoTarget, kNoBackend, kScreenLocked, kTargetHidden, kShareEnded, kDisplaySilent}) {
    if (static_cast<int>(code) == number) return code;
  }
  return kOther;
}

ShareStatus read_share_status(ByteReader& body) {
  using State = ShareStatus::State;
  const std::uint8_t state = body.u8();
  const ErrorCode code = cause_of_pause(body.u16());
  const std::size_t reason_bytes = body.u16();
  const bool known = state <= static_cast<std::uint8_t>(State::kEnded);
  return {known ? static_cast<State>(state) : State::kPaused, code, printable(body.text(reason_bytes))};
}

}  // namespace

void write_extension(const ExtensionMessage& message, ByteWriter& out) {
  constexpr std::size_t kLengthBytes = 4;
  out.u8(static_cast<std::uint8_t>(ServerMessageType::kExtension)).u16(message.index() + 1).u32(0);
  const std::size_t body = out.size();
  std::visit([&](const auto& each) { write_body(each, out); }, message);
  out.patch(body - kLengthBytes, out.size() - body, kLengthBytes);
}

ExtensionHeader read_extension_header(ByteReader& in) {
  const ExtensionHeader header{in.u16(), in.u32()};
  if (header.body_bytes > kMaxExtensionBodyBytes) throw ProtocolError("one of its messages is too long");
  return header;
}

std::optional<ExtensionMessage> read_extension(std::uint16_t kind, ByteReader body) {
  switch (static_cast<Kind>(kind)) {
    case Kind::kHello:
      return Hello{};
    case Kind::kHeartbeat:
      return Heartbeat{};
    case Kind::kCaptureTime:
      return CaptureTime{body.u64(), body.u32()};
    case Kind::kRate:
      return Rate{body.u32()};
    case Kind::kShareStatus:
      return read_share_status(body);
    case Kind::kGoodbye:
      return Goodbye{};
  }
  return std::nullopt;
}

}  // namespace framewire::rfb
