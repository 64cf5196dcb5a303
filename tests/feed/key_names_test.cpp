#include "feed/key_names.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

std::string words_of(const std::vector<Key>& keys) {
  std::string words;
  for (const Key key : keys)
    words += key.scan_code != 0 ? fmt::format("@{:x} ", key.scan_code) : fmt::format("{:x} ", key.keysym);
  return words;
}

TEST(KeyNames, ACombinationMeansTheSameHoweverPeopleWriteIt) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spellings{
      {"ffe3 73 ", {"ctrl+s", "Ctrl+S", " CTRL + s ", "Control_L+s", "ControlLeft+S"}},
      {"ffe3 ffe1 54 ", {"ctrl+shift+t", "Ctrl+Shift+T"}},
      {"ffe3 2b ", {"ctrl++", "ctrl + +", "ctrl+plus"}},
      {"ffe1 @b ", {"shift+0"}},
      {"ff56 ", {"Page_Down", "pagedown", "Page Down", "PgDn"}},
      {"ffe9 ffc1 ", {"alt+F4", "Alt+f4"}},
      {"20 ", {" ", "space"}},
      {"2b ", {"+"}},
      {"41 ", {"A"}},
      {"100044f ", {"я"}},
  };
  for (const auto& [expected, texts] : spellings) {
    for (const std::string& text : texts) EXPECT_EQ(words_of(keys_for_combination(text)), expected) << text;
  }
}

TEST(KeyNames, WhatNamesNoKeyIsRefusedWithItsCause) {
  for (const char* text : {"", "ctrl+", "ctrl-s", "hello", "f13", "f0", "ctrl alt", "  "})
    EXPECT_TRUE(has(message_of<UsageError>([&] { keys_for_combination(text); }), "no key called")) << text;
  EXPECT_TRUE(has(message_of<UsageError>([] { keys_for_combination("ctrl+shift+/"); }), "layout"));
  EXPECT_TRUE(
      has(message_of<UsageError>([] { keys_for_combination(std::string(1 << 20, 'a')); }), "at most"));
  EXPECT_TRUE(has(message_of<UsageError>([] { keys_for_text("a\x1b[2J"); }), "U+001B"));
  EXPECT_TRUE(has(message_of<UsageError>([] { keys_for_text("Gr\xfc"); }), "UTF-8"));
}

TEST(KeyNames, EachKindOfLineBreakIsOneEnter) {
  EXPECT_EQ(words_of(keys_for_text("a\r\n\n\r\t😀")), "61 ff0d ff0d ff0d ff09 101f600 ");
}

TEST(KeyNames, AnyBytesGiveKeysOrAUsageErrorThatIsPrintable) {
  const std::array<std::string_view, 12> pieces{"+", " ", "ctrl", "shift", "f",    "1",
                                                "-", "é", "\xff", "\n",    "\x1b", {"\0", 1}};
  Random random(3);
  for (int round = 0; round < 20'000; ++round) {
    std::string text;
    for (int count = random.between(0, 6); count > 0; --count) text += pieces.at(random.between(0, 11));
    try {
      ASSERT_FALSE(keys_for_combination(text).empty());
    } catch (const UsageError& error) {
      ASSERT_EQ(printable(error.what()), error.what());
    }
  }
}

}  // namespace
}  // namespace framewire::test
