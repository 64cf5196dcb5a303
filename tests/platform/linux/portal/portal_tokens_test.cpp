#include <gmock/gmock.h>

#include <thread>
#include <vector>

#include "framewire/error.hpp"
#include "platform/linux/portal/tokens.hpp"
#include "support/environment.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class RestoreTokens : public testing::Test {
 protected:
  TempFolder folder_;
  ScopedVariable config_{"XDG_CONFIG_HOME", folder_.path()};
  std::filesystem::path file_ = folder_ / "framewire/portal-tokens";
};

TEST_F(RestoreTokens, KeepTheirStoredFormat) {
  EXPECT_EQ(portal::load_token({}), "");
  portal::store_token({}, "old");
  portal::store_token({}, "aaa");
  portal::store_token({.monitor = "2"}, "bbb");
  portal::store_token({.window = "My slides"}, "ccc");
  portal::store_token({.window = "gone"}, "ddd");
  portal::store_token({.window = "gone"}, "");
  EXPECT_EQ(read_file(file_),
            "framewire portal tokens 1\naaa monitor\nbbb monitor 2\nccc window My slides\n");
  EXPECT_EQ(portal::load_token({.window = "My slides"}), "ccc");
  using std::filesystem::perms;
  EXPECT_EQ(std::filesystem::status(file_).permissions(), perms::owner_read | perms::owner_write);
}

TEST_F(RestoreTokens, TextCannotForgeALine) {
  portal::store_token({.window = "a\nforged monitor"}, "aaa");
  EXPECT_THROW(portal::store_token({.window = "b"}, "x\nforged"), Error);
  EXPECT_EQ(portal::load_token({}), "");
  EXPECT_EQ(portal::load_token({.window = "a\nforged monitor"}), "aaa");
}

TEST_F(RestoreTokens, AnEditedFileMeansTheSameAndKeepsItsComments) {
  portal::store_token({}, "old");
  write_file(file_,
             "\xEF\xBB\xBF# mine\r\n\r\nframewire  portal\ttokens 1 \r\n  aaa\tmonitor \r\n#bbb monitor 2\r\n"
             "ccc  window  My slides");
  portal::store_token({.monitor = "3"}, "ddd");
  EXPECT_EQ(portal::load_token({}), "aaa");
  EXPECT_EQ(portal::load_token({.monitor = "2"}), "");
  EXPECT_EQ(portal::load_token({.window = "My slides "}), "ccc");
  EXPECT_EQ(portal::load_token({.monitor = "3"}), "ddd");
  EXPECT_THAT(read_file(file_), testing::AllOf(HasSubstr("# mine\n"), HasSubstr("#bbb monitor 2\n")));
}

TEST_F(RestoreTokens, WritersAtOnceLoseNoEntry) {
  constexpr int kWriters = 8;
  std::vector<std::jthread> writers(kWriters);
  for (int index = 0; index < kWriters; ++index) {
    writers[index] =
        std::jthread([index] { portal::store_token({.monitor = std::to_string(index)}, "aaa"); });
  }
  writers.clear();
  for (int index = 0; index < kWriters; ++index) {
    EXPECT_EQ(portal::load_token({.monitor = std::to_string(index)}), "aaa") << index;
  }
}

TEST_F(RestoreTokens, ANewerFileIsLeftAlone) {
  portal::store_token({}, "aaa");
  write_file(file_, "framewire portal tokens 2\n");
  EXPECT_THAT([] { portal::store_token({}, "bbb"); }, ThrowsMessage<Error>(HasSubstr("newer framewire")));
  EXPECT_EQ(read_file(file_), "framewire portal tokens 2\n");
}

}  // namespace
}  // namespace framewire::test
