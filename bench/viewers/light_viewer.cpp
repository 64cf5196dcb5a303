#include "light_viewer.hpp"

#include "image/rect_bytes.hpp"
#include "net/tcp.hpp"
#include "receiver/login.hpp"
#include "receiver/read_buffer.hpp"
#include "rfb/client_messages.hpp"

namespace framewire {
namespace {

using rfb::Encoding;

// This viewer does not ask for JPEG, since the page is text, so no rectangle holds JPEG.
void skip_tight(ReadBuffer& input, Size size) {
  const int kind = input.read(1).u8() >> 4;
  if (kind == 8) return input.drop(3);
  int row_bytes = 3 * size.width;
  if (kind >= 4) {
    const std::size_t colours = input.take(2)[1] + 1;
    input.drop(3 * colours);
    row_bytes = colours == 2 ? ceil_div(size.width, 8) : size.width;
  }
  // Tight sends fewer than 12 bytes uncompressed, and with no length.
  if (const int bytes = row_bytes * size.height; bytes < 12) return input.drop(bytes);
  // framewire always writes the long form of a length.
  const ByteSpan length = input.take(3);
  input.drop((length[0] & 127) | (length[1] & 127) << 7 | length[2] << 14);
}

void skip_update(ReadBuffer& input) {
  for (int left = ByteReader(input.take(3).subspan(1)).u16(); left > 0; --left) {
    ByteReader header = input.read(12);
    const Size size = read_rect(header).size();
    const auto encoding = static_cast<Encoding>(header.u32());
    if (encoding == Encoding::kCopyRect) input.drop(4);
    if (encoding == Encoding::kTight) skip_tight(input, size);
    if (encoding == Encoding::kFramewire) input.drop(ByteReader(input.take(5).subspan(1)).u32());
  }
}

}  // namespace

void watch_lightly(const net::Address& server, Encoding encoding) {
  const auto connection = net::connect(server);
  log_in_openly(net::HandshakeIo(*connection));
  ReadBuffer input(*connection);
  input.drop(ByteReader(input.take(24).subspan(20)).u32());

  ByteWriter out;
  rfb::write(
      rfb::SetEncodings{{encoding, Encoding::kCopyRect, Encoding::kFence, Encoding::kContinuousUpdates}},
      out);
  rfb::write(rfb::EnableContinuousUpdates{true, {0, 0, kMaxSide, kMaxSide}}, out);
  while (true) {
    if (!out.empty()) connection->write(out.span());
    out.clear();
    const auto type = static_cast<rfb::ServerMessageType>(input.read(1).u8());
    if (type == rfb::ServerMessageType::kUpdate) skip_update(input);
    if (type != rfb::ServerMessageType::kFence) continue;
    const std::uint32_t flags = ByteReader(input.take(7).subspan(3)).u32();
    const std::size_t length = input.read(1).u8();
    rfb::write(rfb::Fence{flags, std::string(input.read(length).text(length))}.reply(), out);
  }
}

}  // namespace framewire
