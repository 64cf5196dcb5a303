#include <gtest/gtest.h>

#include "base/bytes.hpp"
#include "base/text.hpp"

namespace framewire {
namespace {

TEST(Printable, KeepsTextAndDefusesTheRest) {
  EXPECT_EQ(printable("Grüße 日本語 😀"), "Grüße 日本語 😀");
  EXPECT_EQ(printable("a\x1b[2J\r\n\x7f"), "a?[2J???");
  EXPECT_EQ(printable("\xc2\x9b"), "??");          // a one-character escape sequence
  EXPECT_EQ(printable("\xc0\xaf"), "??");          // overlong
  EXPECT_EQ(printable("\xed\xa0\x80"), "???");     // a surrogate
  EXPECT_EQ(printable("\xe2\x80\xae"), "???");     // right-to-left override
  EXPECT_EQ(printable("cut \xe6\x97"), "cut ??");  // cut short
}

TEST(ParseInteger, WantsTheWholeText) {
  EXPECT_EQ(parse_integer<int>("-12"), -12);
  for (const char* text : {"", "1x", " 1", "99999999999"}) EXPECT_FALSE(parse_integer<int>(text)) << text;
}

TEST(Bytes, AreBigEndianAndReadsAreChecked) {
  ByteWriter writer;
  writer.u8(1).u16(0x0203).u24(0x040506).u32(0x0708090a).text("hi");
  EXPECT_EQ(writer.span()[1], 2);

  ByteReader reader(writer.span());
  EXPECT_EQ(reader.u32(), 0x01020304U);
  EXPECT_EQ(reader.bytes(6).back(), 0x0a);
  EXPECT_EQ(reader.text(2), "hi");
  EXPECT_THROW(reader.u8(), ProtocolError);
}

}  // namespace
}  // namespace framewire
