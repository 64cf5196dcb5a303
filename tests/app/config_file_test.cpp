#include <fmt/format.h>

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
           "[[serve]]\n'fps' = \"60\"\n--\n[view]\n[Default]\nwindow = Issue #12, [draft] ;\nserve.control",
           "[view]\n[]\n//\n-- ==\nview.fullscreen = on\n\"serve\".fps = 60\n['serve'] # mine\ncontrol = 1\n"
           "window = 'Issue #12, [draft]' #why",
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

TEST_F(ConfigFile, ATildeIsTheHomeFolderInEveryPath) {
  const std::filesystem::path home = folder / "home";
  const test::ScopedVariable on_linux("HOME", to_utf8(home));
  const test::ScopedVariable on_windows("USERPROFILE", to_utf8(home));
  std::string contents = "control = true\n";
  std::vector<std::string> typed{"--control"};
  for (const std::string key :
       {"password-file", "control-password-file", "cert", "key", "ca-file", "record"}) {
    contents += key + " = ~/" + key + ".mkv\n";
    typed.push_back("--" + key + "=~/" + key + ".mkv");
  }
  for (const ServeCommand& command : {serve_with(contents), serve_with("", typed)}) {
    EXPECT_EQ(command.password_file, home / "password-file.mkv");
    EXPECT_EQ(command.control_password_file, home / "control-password-file.mkv");
    EXPECT_EQ(command.server.certificate_file, home / "cert.mkv");
    EXPECT_EQ(command.server.key_file, home / "key.mkv");
    EXPECT_EQ(command.recorder.ca_file, home / "ca-file.mkv");
    EXPECT_EQ(command.recorder.target, to_utf8(home) + "/record.mkv");
  }
  EXPECT_EQ(std::get<ShotCommand>(parse_command_line({"shot", "~/a.png"}).command).file, home / "a.png");
  EXPECT_EQ(serve_with("password-file = ~draft").password_file, folder / "~draft");
  EXPECT_EQ(serve_with("window = ~/src").source.capture.window, "~/src");

  std::filesystem::create_directory(home);
  test::write_file(home / "mine.ini", "password-file = beside.txt");
  EXPECT_EQ(
      std::get<ServeCommand>(parse_command_line({"serve", "--config=~/mine.ini"}).command).password_file,
      home / "beside.txt");

  const test::ScopedVariable homeless_on_linux("HOME", std::nullopt);
  const test::ScopedVariable homeless_on_windows("USERPROFILE", std::nullopt);
  EXPECT_TRUE(test::has(error_for("key = ~/key.pem"), "no home folder"));
}

TEST_F(ConfigFile, NamesTheLineAndWhatWasLikelyMeant) {
  const std::pair<std::string, std::string> cases[] = {{"contrl = true", "did you mean 'control'?"},
                                                       {"FSP = 60", "did you mean 'fps'?"},
                                                       {"passwordfile = a", "did you mean 'password-file'?"},
                                                       {"password = a", "did you mean 'password-file'?"},
                                                       {"fps: 60", "write fps = VALUE"},
                                                       {"fullscreen = true", "put it under [view]"},
                                                       {"[srve]", "did you mean 'serve'?"},
                                                       {"[serve.web]", "no command 'web'"},
                                                       {"= 60", "has no option ''"},
                                                       {"control = maybe", "true or false"},
                                                       {"fps = fast", "cannot be 'fast'"},
                                                       {"window = caf\xe9", "UTF-8"}};
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    for (const auto& [line, advice] : cases) {
      const std::string error =
          error_for(fmt::format("# mine{0}{0}[serve]{0}name = A{0} {0}{1}{0}quiet", end, line));
      EXPECT_TRUE(test::has(error, "serve.ini: line 6: ") && test::has(error, advice)) << error;
    }
  }
  EXPECT_FALSE(test::has(error_for("colour = blue"), "did you mean"));
  EXPECT_FALSE(test::has(test::message_of([&] { serve_with("fps = 60", {"--fps", "fast"}); }), "line"));
  EXPECT_TRUE(test::has(test::message_of([&] { serve_with("", {"--contrl"}); }), "but there is --control"));
  EXPECT_TRUE(test::has(test::message_of([] { parse_command_line({"sevre"}); }), "but there is serve"));
}

TEST_F(ConfigFile, NamesWhatIsWrong) {
  EXPECT_TRUE(test::has(error_for("frames = 60"), "`serve` has no option 'frames'"));
  EXPECT_TRUE(test::has(error_for("[srve]\nfps = 60"), "no command 'srve'"));
  EXPECT_TRUE(test::has(error_for("control = maybe"), "true or false"));
  EXPECT_TRUE(test::has(error_for("fps ="), "fps has no value"));
  EXPECT_TRUE(test::has(error_for("window = caf\xe9"), "UTF-8"));
  using namespace std::string_view_literals;
  EXPECT_TRUE(test::has(error_for("f\0p\0s\0"sv), "UTF-16 without a byte order mark"));
  EXPECT_TRUE(test::has(error_for(std::string(100'000, '\n')), "serve.ini"));
}

}  // namespace
}  // namespace framewire::app
