#include "app/command_line.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "app/commands/json.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"

namespace framewire::app {
namespace {

using Words = std::vector<std::string>;

template <typename Subcommand>
Subcommand parse(const Words& words) {
  return std::get<Subcommand>(parse_command_line(words).command);
}

TEST(CommandLine, ServeIsSecureAndFollowsTheMonitorByDefault) {
  const auto command = parse<ServeCommand>({"serve"});
  EXPECT_FALSE(command.server.insecure);
  EXPECT_EQ(command.server.web_port, 5800);
  EXPECT_EQ(command.capture.backend, "auto");
  EXPECT_EQ(command.capture.max_fps, 0);
  EXPECT_EQ(command.capture.cursor, CursorMode::kPainted);
}

TEST(CommandLine, ReadsEveryCaptureOption) {
  const auto capture =
      parse<ShotCommand>({"shot", "--monitor", "all", "--region=640x360+10+20", "a.png", "--scale", "0.5",
                          "--fps", "59.94", "--no-cursor", "--backend", "gdi"})
          .capture;
  EXPECT_EQ(capture.monitor, "all");
  EXPECT_TRUE(capture.region == (Rect{10, 20, 640, 360}));
  EXPECT_EQ(capture.scale, 0.5);
  EXPECT_EQ(capture.max_fps, 59.94);
  EXPECT_EQ(capture.cursor, CursorMode::kHidden);
  EXPECT_EQ(capture.backend, "gdi");
  EXPECT_TRUE(parse<ServeCommand>({"serve", "--scale", "320x200"}).capture.size == (Size{320, 200}));
}

TEST(CommandLine, ReadsEveryServerOption) {
  const auto command =
      parse<ServeCommand>({"serve", "--listen", "[::1]:0", "--web-port", "0", "--quality", "exact",
                           "--max-viewers", "3", "--cert", "c", "--key", "k", "--password-file", "p"});
  EXPECT_EQ(command.server.listen, "[::1]:0");
  EXPECT_EQ(command.server.web_port, 0);
  EXPECT_EQ(command.server.quality, ServerOptions::kExactQuality);
  EXPECT_EQ(command.server.max_viewers, 3);
  EXPECT_TRUE(command.server.certificate_file == "c" && command.server.key_file == "k" &&
              command.password_file == "p");
  EXPECT_FALSE(parse<ServeCommand>({"serve", "--no-web"}).server.web_port);
}

TEST(CommandLine, ReadsEveryOutputOption) {
  const auto ndi = parse<NdiCommand>({"ndi", "--name", "Game", "--constant-rate", "--fps", "60000/1001"});
  EXPECT_TRUE(ndi.ndi.name == "Game" && ndi.ndi.constant_rate);
  EXPECT_DOUBLE_EQ(ndi.capture.max_fps, 60000.0 / 1001);
  const auto recorder =
      parse<RecordCommand>({"record", "-", "--duration", "1.5", "--encoder", "e", "--overwrite"}).recorder;
  EXPECT_TRUE(recorder.target == "-" && recorder.duration == 1.5s && recorder.encoder == "e" &&
              recorder.overwrite);
  const auto serve = parse<ServeCommand>({"serve", "--ndi", "Game", "--record", "a.mkv"});
  EXPECT_TRUE(serve.ndi.name == "Game" && serve.recorder.target == "a.mkv");
  EXPECT_EQ(parse<ServeCommand>({"serve"}).ndi.name, "");
}

TEST(CommandLine, TextAndPathsKeepEveryScript) {
  const auto command = parse<ShotCommand>({"shot", "--window", "[Окно, 窓] \"x\"", "/tmp/снимок 画面.PNG"});
  EXPECT_EQ(command.capture.window, "[Окно, 窓] \"x\"");
  EXPECT_EQ(to_utf8(command.file), "/tmp/снимок 画面.PNG");
}

TEST(CommandLine, StatsAndVerboseGoAnywhereAndSwallowNoArgument) {
  EXPECT_EQ(parse_command_line({"view", "host"}).stats, StatsFormat::kNone);
  EXPECT_EQ(parse_command_line({"view", "--stats", "host"}).stats, StatsFormat::kLine);
  EXPECT_EQ(parse_command_line({"--stats=json", "view", "host"}).stats, StatsFormat::kJson);
  EXPECT_TRUE(parse_command_line({"list", "--verbose"}).verbose);
}

TEST(CommandLine, HelpIsForTheNamedCommand) {
  EXPECT_NE(parse<PrintCommand>({"--help"}).text.find("doctor"), std::string::npos);
  EXPECT_NE(parse<PrintCommand>({"view", "--help"}).text.find("--fingerprint SHA256"), std::string::npos);
}

TEST(CommandLine, EachMistakeIsNamedInOneLine) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{}, "a command"},
      {{"sevre"}, "no command 'sevre'"},
      {{"serve", "--fsp", "60"}, "no option --fsp"},
      {{"serve", "--password=secret"}, "no option --password;"},
      {{"serve", "extra"}, "'extra'"},
      {{"serve", "--fps"}, "--fps"},
      {{"serve", "--fps", "0"}, "from 1 to 1000"},
      {{"serve", "--fps", "1001"}, "from 1 to 1000"},
      {{"serve", "--fps", "nan"}, "from 1 to 1000"},
      {{"serve", "--fps", "60Hz"}, "from 1 to 1000"},
      {{"serve", "--region", "640x"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "0x10+0+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "10x10+5"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "10x10+-5+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "99999999999x1+0+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--scale", "0"}, "a factor"},
      {{"serve", "--scale", "0,5"}, "a factor"},
      {{"serve", "--scale", "inf"}, "a factor"},
      {{"serve", "--quality", "0"}, "auto, exact"},
      {{"serve", "--quality", "101"}, "auto, exact"},
      {{"serve", "--web-port", "65536"}, "from 0 to 65535"},
      {{"serve", "--max-viewers", "0"}, "--max-viewers cannot be '0'"},
      {{"serve", "--stats=xml"}, "--stats=json"},
      {{"serve", "--window", ""}, "not empty"},
      {{"serve", "--password-file", ""}, "not empty"},
      {{"serve", "--monitor", "1", "--window", "x"}, "excludes"},
      {{"serve", "--web-port", "1", "--no-web"}, "excludes"},
      {{"serve", "--insecure", "--password-file", "p"}, "excludes"},
      {{"serve", "--cert", "c"}, "--key"},
      {{"serve", "--overwrite"}, "--record"},
      {{"serve", "rtsp://me:secret@host/a"}, "'rtsp://***'"},
      {{"ndi", "--fps", "60/0"}, "60000/1001"},
      {{"record"}, "TARGET"},
      {{"record", "a.mkv", "--duration", "rtsp://me:secret@host/a"}, "'rtsp://***'"},
      {{"view"}, "ADDRESS"},
      {{"view", "host", "--insecure", "--fingerprint", "00"}, "excludes"},
      {{"shot"}, "FILE"},
      {{"shot", "notes.txt"}, ".png"},
  };
  for (const auto& [words, expected] : cases) {
    try {
      parse_command_line(words);
      ADD_FAILURE() << "accepted " << testing::PrintToString(words);
    } catch (const UsageError& error) {
      const std::string message = error.what();
      EXPECT_NE(message.find(expected), std::string::npos) << message;
      EXPECT_EQ(message.find('\n'), std::string::npos) << message;
    }
  }
}

TEST(Json, ALineIsSafeInATerminalAndKeepsItsText) {
  const Json json{{"text", "\"窓\" \\ \x1b[2J\n\xff"},
                  {"list", {1, 2.0, 2.0 / 3, true, nullptr, std::nan("")}},
                  {"large", ~std::uint64_t{0}}};
  EXPECT_EQ(to_line(json), R"({"text":"\"\u7a93\" \\ \u001b[2J\n\ufffd","list":[1,2,0.667,true,null,null],)"
                           R"("large":18446744073709551615})");
}

}  // namespace
}  // namespace framewire::app
