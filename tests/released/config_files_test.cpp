// Config files as the manuals of the releases show them.
#include <gtest/gtest.h>

#include "app/command_line.hpp"
#include "os/config_folder.hpp"
#include "support/environment.hpp"

namespace framewire::app {
namespace {

const std::filesystem::path kReleases = RELEASES_FOLDER;

ServeCommand serve_configured_by(const std::filesystem::path& file) {
  return std::get<ServeCommand>(parse_command_line({"serve", "--config", to_utf8(kReleases / file)}).command);
}

TEST(StoredConfig, CommentsQuotesSectionsAndRelativePathsKeepTheirMeaning) {
  const ServeCommand command = serve_configured_by("0.2.0/serve.ini");
  EXPECT_EQ(command.server.announced_name, "Studio PC");
  EXPECT_EQ(command.source.capture.monitor, "2");
  EXPECT_EQ(command.source.capture.sound, "");
  EXPECT_EQ(command.source.capture.max_fps, 60);
  EXPECT_TRUE(command.server.control);
  EXPECT_TRUE(equivalent(command.password_file.value().parent_path(), kReleases / "0.2.0"));
}

TEST(StoredConfig, APathMayStartAtTheHomeFolder) {
  const test::TempFolder home;
  const test::ScopedVariable linux_home("HOME", home.path().string());
  const test::ScopedVariable windows_home("USERPROFILE", home.path().string());
  const ServeCommand command = serve_configured_by("0.3.0/serve.ini");
  EXPECT_EQ(command.source.capture.window, "The Game");
  EXPECT_EQ(command.source.capture.sound_of, "game");
  EXPECT_TRUE(command.source.capture.show_lock_screen);
  EXPECT_EQ(command.password_file, home / "watch.txt");
}

}  // namespace
}  // namespace framewire::app
