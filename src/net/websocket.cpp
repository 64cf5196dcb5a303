#include "net/websocket.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "net/crypto.hpp"
#include "net/layer.hpp"

namespace framewire::net {
namespace {

enum Opcode : std::uint8_t { kContinuation = 0, kBinary = 2, kClose = 8, kPing = 9, kPong = 10 };
constexpr std::uint8_t kFinalBit = 0x80;
constexpr std::uint8_t kReservedBits = 0x70;
constexpr std::uint8_t kOpcodeBits = 0x0F;
constexpr std::uint8_t kMaskedBit = 0x80;
// A larger length follows in two or eight more bytes. A control frame always has a short length.
constexpr std::uint8_t kMaxShortLength = 125;
constexpr std::uint8_t kTwoByteLength = 126;
constexpr std::uint8_t kEightByteLength = 127;
constexpr std::size_t kMaskBytes = 4;
constexpr std::uint16_t kNormalClosure = 1000;
// This much of a payload is copied behind its header, so that both go out in one write and fit one TLS
// record.
constexpr std::size_t kJoinedBytes = 16 * 1024 - 10;
// A browser hears of a message only when all of it has come. On a slow link, the page would mistake a long
// message for silence.
constexpr std::size_t kMaxMessageBytes = 32 * 1024;

// Payloads are streamed, so no length from the wire is ever allocated. Beast's WebSocket does not fit here:
// its blocking read cannot stop at a deadline and go on later.
class WebSocket final : public Layer {
 public:
  using Layer::Layer;

  std::size_t read_some(std::span<std::uint8_t> buffer, TimePoint deadline) override {
    check_open();
    while (payload_left_ == 0) {
      if (!read_header(deadline)) return 0;
    }
    if (!fill(1, deadline)) return 0;
    const auto count =
        static_cast<std::size_t>(std::min<std::uint64_t>(payload_left_, std::min(buffer.size(), held())));
    unmask(buffer.first(count));
    return count;
  }

  void write(ByteSpan data) override {
    do {
      const std::size_t count = std::min(data.size(), kMaxMessageBytes);
      write_frame(kBinary, data.first(count));
      data = data.subspan(count);
    } while (!data.empty());
  }

 private:
  std::size_t held() const { return end_ - begin_; }

  // Returns false if the transport gave up before `count` bytes were held.
  bool fill(std::size_t count, TimePoint deadline) {
    while (held() < count) {
      std::memmove(input_.data(), input_.data() + begin_, held());
      end_ -= std::exchange(begin_, 0);
      const std::size_t added = transport().read_some(std::span(input_).subspan(end_), deadline);
      if (added == 0) return false;
      end_ += added;
    }
    return true;
  }

  // Consumes a data frame's header or a whole control frame. Returns false, and consumes nothing, if neither
  // has arrived in full by the deadline.
  bool read_header(TimePoint deadline) {
    if (!fill(2, deadline)) return false;
    const std::uint8_t first = input_[begin_];
    const std::uint8_t second = input_[begin_ + 1];
    const int opcode = first & kOpcodeBits;
    const bool last = (first & kFinalBit) != 0;
    const bool control = opcode == kClose || opcode == kPing || opcode == kPong;
    const std::size_t length = second & ~kMaskedBit;
    const bool expected =
        control ? last && length <= kMaxShortLength : opcode == (in_message_ ? kContinuation : kBinary);
    if (!expected || (first & kReservedBits) != 0 || (second & kMaskedBit) == 0) {
      throw ConnectionClosed("the other side broke the WebSocket protocol");
    }
    const std::size_t length_bytes = length == kEightByteLength ? 8 : length == kTwoByteLength ? 2 : 0;
    const std::size_t header_bytes = 2 + length_bytes + kMaskBytes;
    if (!fill(header_bytes + (control ? length : 0), deadline)) return false;

    ByteReader header(ByteSpan{input_}.subspan(begin_ + 2));
    payload_left_ = length_bytes == 0 ? length : 0;
    for (const std::uint8_t byte : header.bytes(length_bytes)) payload_left_ = payload_left_ << 8 | byte;
    std::ranges::copy(header.bytes(kMaskBytes), mask_.begin());
    mask_at_ = 0;
    begin_ += header_bytes;
    if (control) {
      obey(opcode, length);
    } else {
      in_message_ = !last;
    }
    return true;
  }

  void obey(int opcode, std::size_t length) {
    std::array<std::uint8_t, kMaxShortLength> storage{};
    const auto payload = std::span(storage).first(length);
    unmask(payload);
    if (opcode == kPing) write_frame(kPong, payload);
    if (opcode == kClose) {
      write_frame(kClose, ByteWriter().u16(kNormalClosure).span());
      throw ConnectionClosed("the other side closed the connection");
    }
  }

  void unmask(std::span<std::uint8_t> out) {
    for (std::uint8_t& byte : out) byte = input_[begin_++] ^ mask_[mask_at_++ % kMaskBytes];
    payload_left_ -= out.size();
  }

  void write_frame(Opcode opcode, ByteSpan payload) {
    static_assert(kMaxMessageBytes <= UINT16_MAX);
    const std::size_t size = payload.size();
    output_.clear();
    output_.u8(kFinalBit | opcode);
    if (size <= kMaxShortLength) {
      output_.u8(size);
    } else {
      output_.u8(kTwoByteLength).u16(size);
    }
    const std::size_t joined = std::min(payload.size(), kJoinedBytes);
    transport().write(output_.bytes(payload.first(joined)).span());
    if (joined < size) transport().write(payload.subspan(joined));
  }

  ByteWriter output_;
  std::array<std::uint8_t, 4096> input_{};
  std::size_t begin_ = 0;
  std::size_t end_ = 0;

  bool in_message_ = false;
  std::uint64_t payload_left_ = 0;
  std::array<std::uint8_t, kMaskBytes> mask_{};
  std::size_t mask_at_ = 0;
};

}  // namespace

HttpResponse websocket_response(const HttpRequest& request) {
  constexpr std::size_t kKeyCharacters = 24;
  const std::string_view key = request.header("sec-websocket-key");
  if (request.method != "GET" || !request.lists("connection", "upgrade") ||
      !request.lists("upgrade", "websocket") || request.header("sec-websocket-version") != "13" ||
      key.size() != kKeyCharacters) {
    throw HttpError(400, "this is not a request for a WebSocket of version 13");
  }
  // Older versions of noVNC insist on this subprotocol.
  const bool binary = request.lists("sec-websocket-protocol", "binary");
  return {101, fmt::format("Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Accept: {}\r\n{}",
                           websocket_accept(key), binary ? "Sec-WebSocket-Protocol: binary\r\n" : "")};
}

std::unique_ptr<Connection> serve_websocket(std::shared_ptr<Connection> transport) {
  return std::make_unique<WebSocket>(std::move(transport));
}

}  // namespace framewire::net
