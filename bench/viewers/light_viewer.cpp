#include "light_viewer.hpp"

#include "codec/format.hpp"
#include "net/tcp.hpp"
#include "rfb/client_messages.hpp"
#include "receiver/inbox.hpp"
#include "receiver/login.hpp"

namespace framewire {
namespace {

using rfb::Encoding;

// Without a wish for JPEG, since the page is text.
void skip_tight(Inbox& inbox, Size size) {
  const int kind = inbox.read(1).u8() >> 4;
  if (kind == 8) return inbox.drop(3);
  int row_bytes = 3 * size.width;
  if (kind >= 4) {
    const std::size_t colours = inbox.take(2)[1] + 1;
    inbox.drop(3 * colours);
    row_bytes = colours == 2 ? ceil_div(size.width, 8) : size.width;
  }
  if (const int bytes = row_bytes * size.height; bytes < 12) return inbox.drop(bytes);
  // framewire always writes the long form of a length.
  const ByteSpan length = inbox.take(3);
  inbox.drop((length[0] & 127) | (length[1] & 127) << 7 | length[2] << 14);
}

void skip_update(Inbox& inbox) {
  for (int left = ByteReader(inbox.take(3).subspan(1)).u16(); left > 0; --left) {
    ByteReader header = inbox.read(12);
    const Size size = read_rect(header).size();
    const auto encoding = static_cast<Encoding>(header.u32());
    if (encoding == Encoding::kCopyRect) inbox.drop(4);
    if (encoding == Encoding::kTight) skip_tight(inbox, size);
    if (encoding == Encoding::kFramewire) inbox.drop(ByteReader(inbox.take(5).subspan(1)).u32());
  }
}

}  // namespace

void watch_lightly(const net::Address& server, Encoding encoding) {
  const auto connection = net::connect(server);
  log_in_openly(net::Dialogue(*connection));
  Inbox inbox(*connection);
  inbox.drop(ByteReader(inbox.take(24).subspan(20)).u32());

  ByteWriter out;
  rfb::write(
      rfb::SetEncodings{{encoding, Encoding::kCopyRect, Encoding::kFence, Encoding::kContinuousUpdates}},
      out);
  rfb::write(rfb::EnableContinuousUpdates{true, {0, 0, kMaxSide, kMaxSide}}, out);
  while (true) {
    if (!out.empty()) connection->write(out.span());
    out.clear();
    const auto type = static_cast<rfb::ServerMessageType>(inbox.read(1).u8());
    if (type == rfb::ServerMessageType::kUpdate) skip_update(inbox);
    if (type != rfb::ServerMessageType::kFence) continue;
    const std::uint32_t flags = ByteReader(inbox.take(7).subspan(3)).u32();
    const std::size_t length = inbox.read(1).u8();
    rfb::write(rfb::Fence{flags, std::string(inbox.read(length).text(length))}.reply(), out);
  }
}

}  // namespace framewire
