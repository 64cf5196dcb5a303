#include "app/dated_name.hpp"

#include <gtest/gtest.h>

#include "os/config_folder.hpp"
#include "support/environment.hpp"

namespace framewire::app {
namespace {

TEST(DatedName, OnlyFieldsOfADateMakeOne) {
  for (const char* name : {"game-%F-%H%M.mkv", "%Y/%m/%d.mp4", "100%%-%F.mkv"})
    EXPECT_TRUE(holds_date(name)) << name;
  for (const char* name : {"a.mkv", "100%.mkv", "50%done.mkv", "a%20b.mkv", "%F%", "srt://host/%F"}) {
    EXPECT_FALSE(holds_date(name)) << name;
  }
}

TEST(DatedName, NeverNamesAFileThatExists) {
  const test::TempFolder folder;
  // The same month in every time zone.
  const std::chrono::sys_days time = std::chrono::June / 15 / 2031;
  for (const char* expected : {"06 {%}.mkv", "06 {%}-2.mkv", "06 {%}-3.mkv"}) {
    const std::string name = unused_dated_name(to_utf8(folder.path()) + "/%Y/%m {%%}.mkv", time);
    EXPECT_EQ(name, to_utf8(folder.path()) + "/2031/" + expected);
    test::write_file(name, "a recording");
  }
}

}  // namespace
}  // namespace framewire::app
