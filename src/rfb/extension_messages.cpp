#include "rfb/extension_messages.hpp"

#include <algorithm>
#include <array>

#include "rfb/numbers.hpp"

namespace framewire::rfb {
namespace {

template <typename... Messages>
constexpr bool has_distinct_kinds(std::type_identity<std::variant<Messages...>> /*list*/) {
  constexpr std::array kKinds{Messages::kKind...};
  return ((std::ranges::count(kKinds, Messages::kKind) == 1) && ...);
}
static_assert(has_distinct_kinds(std::type_identity<ExtensionMessage>()));

template <typename Message>
void write_with_header(const Message& message, ByteWriter& out) {
  constexpr std::size_t kLengthBytes = 4;
  out.u8(static_cast<std::uint8_t>(ServerMessageType::kExtension)).u16(Message::kKind).u32(0);
  const std::size_t body = out.size();
  if constexpr (!std::is_empty_v<Message>) message.write(out);
  assert(out.size() - body <= kMaxExtensionBodyBytes);
  out.patch(body - kLengthBytes, out.size() - body, kLengthBytes);
}

// Reads the alternative of `Variant`, from `kIndex` on, that has this kind.
template <typename Variant, std::size_t kIndex = 0>
std::optional<Variant> read_kind(std::uint16_t kind, ByteReader& body) {
  if constexpr (kIndex == std::variant_size_v<Variant>) {
    return std::nullopt;
  } else {
    using Message = std::variant_alternative_t<kIndex, Variant>;
    if (kind != Message::kKind) return read_kind<Variant, kIndex + 1>(kind, body);
    if constexpr (std::is_empty_v<Message>) {
      return Message{};
    } else {
      return Message::read(body);
    }
  }
}

}  // namespace

void write_extension(const ExtensionMessage& message, ByteWriter& out) {
  std::visit([&](const auto& each) { write_with_header(each, out); }, message);
}

ExtensionHeader read_extension_header(ByteReader& in) {
  const ExtensionHeader header{in.u16(), in.u32()};
  if (header.body_bytes > kMaxExtensionBodyBytes) throw ProtocolError("one of its messages is too long");
  return header;
}

std::optional<ServerExtension> read_server_extension(std::uint16_t kind, ByteReader body) {
  return read_kind<ServerExtension>(kind, body);
}

std::optional<ViewerExtension> read_viewer_extension(std::uint16_t kind, ByteReader body) {
  return read_kind<ViewerExtension>(kind, body);
}

std::uint32_t age_ms_of(TimePoint time) {
  const TimePoint now = Clock::now();
  const TimePoint oldest = now - std::chrono::milliseconds(CopyAge::kNoCopy - 1);
  return static_cast<std::uint32_t>((now - std::clamp(time, oldest, now)) / 1ms);
}

TimePoint time_of_age(std::uint32_t age_ms) { return Clock::now() - std::chrono::milliseconds(age_ms); }

}  // namespace framewire::rfb
