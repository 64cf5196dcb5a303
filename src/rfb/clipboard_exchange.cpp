#include "rfb/clipboard_exchange.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include "base/unicode.hpp"
#include "rfb/deflater.hpp"
#include "rfb/numbers.hpp"

namespace framewire::rfb {
namespace {

enum ClipboardFlag : std::uint32_t {
  kTextFormat = 1,
  kAbilities = 1 << 24,
  kRequest = 1 << 25,
  kPeek = 1 << 26,
  kNotify = 1 << 27,
  kProvide = 1 << 28,
};

constexpr std::size_t kSizeFieldBytes = 4;

// Returns the stream's first item, which is the text, or nothing if the text is too long. The fixed buffer
// keeps a small message from inflating to any size.
std::optional<std::string> inflate_text(ByteSpan compressed) {
  std::vector<std::uint8_t> plain(kSizeFieldBytes + CutText::kMaxKeptBytes);
  z_stream stream{};
  if (inflateInit(&stream) != Z_OK) throw std::bad_alloc();
  const Handle<z_stream, inflateEnd> owner(&stream);
  stream.next_in = compressed.data();
  stream.avail_in = static_cast<uInt>(compressed.size());
  stream.next_out = plain.data();
  stream.avail_out = static_cast<uInt>(plain.size());
  // The result needs no check, because any fault in the stream shows as a text that is cut short.
  inflate(&stream, Z_SYNC_FLUSH);
  ByteReader in(ByteSpan(plain).first(stream.total_out));
  const std::size_t size_bytes = in.u32();
  if (size_bytes > CutText::kMaxKeptBytes) return std::nullopt;
  return clipboard_text(in.text(size_bytes));
}

ByteWriter deflate_text(const std::string& text) {
  const std::string sent = with_crlf(text);
  ByteWriter plain;
  plain.u32(sent.size() + 1).text(sent).u8(0);
  ByteWriter compressed;
  Deflater().write(plain.span(), 1, compressed.u16(kZlibHeader));
  return compressed;
}

}  // namespace

void ClipboardExchange::begin_extended() {
  is_extended_ = true;
  owes_abilities_ = true;
}

std::optional<std::string> ClipboardExchange::handle(const CutText& message) {
  const bool is_dropped = message.body.size() != message.length_bytes;
  if (is_dropped || !message.is_extended) give_up_awaited_text();
  if (is_dropped) return within_limit(std::nullopt);
  if (!message.is_extended) return within_limit(clipboard_text(latin1_to_utf8(message.body)));
  return handle_extended(
      ByteReader({reinterpret_cast<const std::uint8_t*>(message.body.data()), message.body.size()}));
}

std::optional<std::string> ClipboardExchange::handle_extended(ByteReader body) {
  const std::uint32_t flags = body.u32();
  const bool is_about_text = (flags & kTextFormat) != 0;
  if ((flags & kAbilities) != 0) {
    unasked_limit_bytes_ = is_about_text ? body.u32() : 0;
    if (side_ == Side::kViewer) begin_extended();
  } else if ((flags & kPeek) != 0) {
    owes_notify_ = true;
  } else if ((flags & kNotify) != 0) {
    awaits_text_ = is_about_text;
    owes_request_ = is_about_text;
  } else if (is_about_text && (flags & kRequest) != 0) {
    owes_text_ = offered_.has_value();
  } else if ((flags & kProvide) != 0) {
    give_up_awaited_text();
    if (is_about_text) return within_limit(inflate_text(body.bytes(body.remaining())));
  }
  return std::nullopt;
}

std::optional<std::string> ClipboardExchange::within_limit(std::optional<std::string> text) const {
  if (text && text->size() <= kMaxClipboardBytes) return text;
  log_.warn("a text from the other side's clipboard is dropped: it is over {} kB", kMaxClipboardBytes / 1024);
  return std::nullopt;
}

void ClipboardExchange::offer(std::string text) {
  owes_text_ = side_ == Side::kViewer || !is_extended_ || with_crlf(text).size() < unasked_limit_bytes_;
  owes_notify_ = !owes_text_;
  offered_ = std::move(text);
}

void ClipboardExchange::withdraw() {
  if (!std::exchange(offered_, std::nullopt)) return;
  owes_text_ = false;
  owes_notify_ = is_extended_;
}

void ClipboardExchange::give_up_awaited_text() {
  awaits_text_ = false;
  owes_request_ = false;
}

void ClipboardExchange::write(ByteWriter& out) {
  if (std::exchange(owes_abilities_, false)) {
    // A VNC viewer that may send its text unasked lets keys overtake it while it reads its own clipboard.
    // So a server allows no unasked bytes: the viewer then announces the text first, and the server can hold
    // the keys back.
    const std::size_t unasked_bytes = side_ == Side::kServer ? 0 : CutText::kMaxKeptBytes;
    write_extended(kAbilities | kRequest | kPeek | kNotify | kProvide | kTextFormat,
                   ByteWriter().u32(unasked_bytes), out);
  }
  if (std::exchange(owes_request_, false)) write_extended(kRequest | kTextFormat, {}, out);
  if (std::exchange(owes_notify_, false)) write_extended(offered_ ? kNotify | kTextFormat : kNotify, {}, out);
  if (std::exchange(owes_text_, false)) write_text(*offered_, out);
  if (side_ == Side::kViewer) offered_.reset();
}

void ClipboardExchange::write_text(const std::string& text, ByteWriter& out) const {
  if (is_extended_) return write_extended(kProvide | kTextFormat, deflate_text(text), out);
  const std::string latin1 = utf8_to_latin1(text);
  begin_message(out).u32(latin1.size()).text(latin1);
}

void ClipboardExchange::write_extended(std::uint32_t flags, const ByteWriter& rest, ByteWriter& out) const {
  const auto length = static_cast<std::int32_t>(sizeof flags + rest.size());
  begin_message(out).u32(static_cast<std::uint32_t>(-length)).u32(flags).bytes(rest.span());
}

ByteWriter& ClipboardExchange::begin_message(ByteWriter& out) const {
  const auto from_server = static_cast<std::uint8_t>(ServerMessageType::kCutText);
  const auto from_viewer = static_cast<std::uint8_t>(ClientMessageType::kCutText);
  return out.u8(side_ == Side::kServer ? from_server : from_viewer).u24(0);
}

}  // namespace framewire::rfb
