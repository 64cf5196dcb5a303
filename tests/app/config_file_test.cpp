#include "app/command_line.hpp"
#include "os/config_folder.hpp"
#include "support/messages.hpp"

namespace framewire::app {
namespace {

class ConfigFile : public testing::Test {
 protected:
  ServeCommand serve_with(std::string_view contents, std::vector<std::string> more = {}) const {
    test::write_file(folder / "serve.ini", contents);
    more.insert(more.begin(), {"serve", "--config", to_utf8(folder / "serve.ini")});
    return std::get<ServeCommand>(parse_command_line(more).command);
  }
  std::string error_for(std::string_view contents) const {
    return test::message_of<UsageError>([&] { serve_with(contents); });
  }

  test::TempFolder folder;
};

TEST_F(ConfigFile, GivesTheSameHoweverItWasSaved) {
  for (const std::string_view contents : {
           "fps = 60\nwindow = Issue #12, [draft]\ncontrol = true\nno-web = false",
           "\xef\xbb\xbf; mine\r\n[serve]\r\nFPS=60 # enough\r\n\r\n\twindow = \"Issue #12, "
           "[draft]\"\r\ncontrol\r\n",
           "--fps=60\nwindow='Issue #12, [draft]'  ; why\nControl = Yes\nno_web = off\n[view]\nmute = true\n",
       }) {
    const ServeCommand command = serve_with(contents);
    EXPECT_EQ(command.source.capture.max_fps, 60) << contents;
    EXPECT_EQ(command.source.capture.window, "Issue #12, [draft]") << contents;
    EXPECT_TRUE(command.server.control && command.server.web_port) << contents;
  }
}

TEST_F(ConfigFile, GivesWayToTheCommandLineAndNamesFilesBesideItself) {
  const ServeCommand command = serve_with("fps = 60\npassword-file = secret.txt", {"--fps", "30"});
  EXPECT_EQ(command.source.capture.max_fps, 30);
  EXPECT_EQ(command.password_file, folder / "secret.txt");
}

TEST_F(ConfigFile, ALaterLineSwitchesAFlagOff) {
  EXPECT_FALSE(serve_with("control = true\n[serve]\ncontrol = false").server.control);
}

TEST_F(ConfigFile, NamesWhatIsWrong) {
  EXPECT_TRUE(test::has(error_for("frames = 60"), "`serve` has no option 'frames'"));
  EXPECT_TRUE(test::has(error_for("[srve]\nfps = 60"), "no command 'srve'"));
  EXPECT_TRUE(test::has(error_for("control = maybe"), "true or false"));
  EXPECT_TRUE(test::has(error_for("fps ="), "fps has no value"));
  EXPECT_TRUE(test::has(error_for("window = caf\xe9"), "UTF-8"));
  EXPECT_TRUE(test::has(error_for(std::string(100'000, '\n')), "serve.ini"));
}

}  // namespace
}  // namespace framewire::app
