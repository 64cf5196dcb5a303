#include "rfb/clipboard_exchange.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using rfb::ClipboardExchange;

// Returns the last text that arrived.
std::optional<std::string> pass(ClipboardExchange& from, ClipboardExchange& to) {
  ByteWriter out;
  from.write(out);
  std::optional<std::string> text;
  for (ByteReader in(out.span()); in.remaining() > 0;) {
    in.u8();
    rfb::CutText message = rfb::read_cut_text_header(ByteReader(in.bytes(7)));
    message.body = in.text(message.length_bytes);
    text = to.handle(message);
  }
  return text;
}

class Clipboards : public testing::Test {
 protected:
  std::optional<std::string> copy(const std::string& text) {
    viewer.offer(text);
    return pass(viewer, server);
  }
  void agree_on_utf8() {
    server.begin_extended();
    pass(server, viewer);
    pass(viewer, server);
  }

  LogBook log;
  ClipboardExchange server{ClipboardExchange::Side::kServer, Log(log.sink())};
  ClipboardExchange viewer{ClipboardExchange::Side::kViewer, Log()};
};

TEST_F(Clipboards, AnOldPeerGetsLatin1) { EXPECT_EQ(copy("café 窓\nx"), "café ?\nx"); }

TEST_F(Clipboards, TextComesWholeUpToTheLimit) {
  agree_on_utf8();
  for (const std::string& text : {std::string("café 窓 😀\nx"), std::string(kMaxClipboardBytes, '\n')}) {
    EXPECT_TRUE(copy(text) == text);
  }
}

TEST_F(Clipboards, TheLimitAlsoHoldsAfterInflating) {
  agree_on_utf8();
  for (const std::size_t size_bytes : {kMaxClipboardBytes + 1, 40 * kMaxClipboardBytes}) {
    EXPECT_FALSE(copy(std::string(size_bytes, 'x')));
  }
  EXPECT_TRUE(log.comes_to_say("over 256 kB", 2));
  EXPECT_EQ(copy("next"), "next");
}

TEST_F(Clipboards, AServerCannotDrawATextOutOfAViewer) {
  agree_on_utf8();
  ASSERT_EQ(copy("pasted"), "pasted");
  for (const char* flags : {"\2\0\0\1", "\4\0\0\1"}) {
    viewer.handle({true, 4, std::string(flags, 4)});
    EXPECT_EQ(pass(viewer, server), std::nullopt);
    EXPECT_FALSE(server.awaits_text());
  }
}

}  // namespace
}  // namespace framewire::test
