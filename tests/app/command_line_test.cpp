#include "app/command_line.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <iterator>
#include <sstream>

#include "app/commands/json.hpp"
#include "framewire/error.hpp"
#include "os/config_folder.hpp"
#include "support/messages.hpp"

namespace framewire::app {
namespace {

using Words = std::vector<std::string>;

constexpr const char* kCommands[] = {"serve", "view", "ndi",         "record", "shot",
                                     "list",  "find", "credentials", "doctor"};

template <typename Subcommand>
Subcommand parse(const Words& words) {
  return std::get<Subcommand>(parse_command_line(words).command);
}

TEST(CommandLine, ServeIsSecureAndFollowsTheMonitorByDefault) {
  const auto command = parse<ServeCommand>({"serve"});
  EXPECT_FALSE(command.server.insecure);
  EXPECT_EQ(command.server.web_port, 5800);
  EXPECT_EQ(command.source.capture.backend, "auto");
  EXPECT_EQ(command.source.capture.max_fps, 0);
  EXPECT_EQ(command.source.capture.gpu, GpuUse::kAuto);
  EXPECT_EQ(command.source.capture.cursor, CursorMode::kPainted);
}

TEST(CommandLine, SoundIsOffUntilItIsAskedFor) {
  EXPECT_FALSE(parse<ServeCommand>({"serve"}).source.capture.sound);
  const auto record = parse<RecordCommand>({"record", "--microphone= USB Mic", "--sound", "a.mkv"});
  EXPECT_EQ(record.source.capture.sound, "");
  EXPECT_EQ(record.source.capture.microphone, "USB Mic");
  EXPECT_EQ(record.recorder.target, "a.mkv");
  const auto message_for = [](const Words& words) {
    return test::message_of<UsageError>([&] { parse_command_line(words); });
  };
  EXPECT_TRUE(test::has(message_for({"ndi", "--sound", "Speakers"}), "--sound=\"Speakers\""));
  EXPECT_TRUE(test::has(message_for({"ndi", "--sound=OFF"}), "leave --sound out"));
}

TEST(CommandLine, ReadsEveryCaptureOption) {
  const auto capture =
      parse<ShotCommand>({"shot", "--monitor", "all", "--region=640x360+10+20", "a.png", "--scale", "0.5",
                          "--fps", "59.94", "--no-cursor", "--backend", "gdi", "--gpu", "off"})
          .source.capture;
  EXPECT_EQ(capture.monitor, "all");
  EXPECT_TRUE(capture.region == (Rect{10, 20, 640, 360}));
  EXPECT_EQ(capture.scale, 0.5);
  EXPECT_EQ(capture.max_fps, 59.94);
  EXPECT_EQ(capture.cursor, CursorMode::kHidden);
  EXPECT_EQ(capture.backend, "gdi");
  EXPECT_EQ(capture.gpu, GpuUse::kOff);
  EXPECT_TRUE(parse<ServeCommand>({"serve", "--scale", "320x200"}).source.capture.size == (Size{320, 200}));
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
  EXPECT_DOUBLE_EQ(ndi.source.capture.max_fps, 60000.0 / 1001);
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
  EXPECT_EQ(command.source.capture.window, "[Окно, 窓] \"x\"");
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

TEST(CommandLine, EveryUsualWayOfAskingGivesTheHelp) {
  const auto text = [](const Words& words) { return parse<PrintCommand>(words).text; };
  for (const Words& words : {Words{}, {"help"}, {"HELP"}, {"-h"}, {"-help"}, {"/?"}, {"help", "help"}}) {
    EXPECT_EQ(text(words), text({"--help"}));
  }
  for (const char* command : kCommands) {
    EXPECT_EQ(text({"help", command}), text({command, "--help"}));
    EXPECT_EQ(text({command, "help"}), text({command, "--help"}));
  }
  EXPECT_EQ(text({"version"}), text({"--version"}));
  EXPECT_EQ(parse<ServeCommand>({"serve", "--window", "help"}).source.capture.window, "help");
}

TEST(CommandLine, EachHelpHasExamplesThatAreAccepted) {
  for (const std::string command : kCommands) {
    EXPECT_TRUE(test::has(parse<PrintCommand>({}).text, "\n    framewire " + command + " ")) << command;
    std::istringstream help(parse<PrintCommand>({"help", command}).text);
    int examples = 0;
    for (std::string line; std::getline(help, line);) {
      if (!line.starts_with("    framewire ")) continue;
      std::istringstream example(line.substr(0, line.find('#')));
      const Words words(++std::istream_iterator<std::string>(example), {});
      EXPECT_NO_THROW(parse_command_line(words)) << line;
      ++examples;
    }
    EXPECT_GT(examples, 0) << command;
  }
}

TEST(CommandLine, AnUnknownOptionIsNamedWhereverItStands) {
  for (const std::string command : kCommands) {
    for (const std::string option : {"--delay", "-fps", "-d", "-height", "–fps"}) {
      for (const Words& words : {Words{command, option, "3", "a.png"},
                                 {command, "a.png", "b", option},
                                 {option, "3", command, "a.png"}}) {
        const std::string message = test::message_of<UsageError>([&] { parse_command_line(words); });
        EXPECT_TRUE(message.starts_with("there is no option " + option)) << command << ": " << message;
      }
    }
  }
  EXPECT_TRUE(test::has(test::message_of([] {
                          parse_command_line({"shot", "-fps", "60", "a.png"});
                        }),
                        "but there is --fps"));
}

CaptureOptions capture_with(const std::string& option, const std::string& value) {
  return parse<ServeCommand>({"serve", option, value}).source.capture;
}

TEST(CommandLine, AScaleIsAFactorASizeOrOneSide) {
  for (const char* half : {"0.5", ".5", "0,5", "0,500", "50%", " 50 % ", "1/2", "0.5x", "x0.5", "+0.5"}) {
    EXPECT_EQ(capture_with("--scale", half).scale, 0.5) << half;
  }
  EXPECT_EQ(capture_with("--scale", "2x").scale, 2);
  const std::vector<std::pair<Size, Words>> sizes{
      {{800, 600}, {"800X600", "800×600", "800 x 600", "800*600", "800x600px", "\u00a0800x600\t"}},
      {{1280, 0}, {"1280x", "1280X", "1280×"}},
      {{0, 720}, {"x720", "720p", "720P"}}};
  for (const auto& [size, spellings] : sizes) {
    for (const std::string& text : spellings) EXPECT_TRUE(capture_with("--scale", text).size == size) << text;
  }
}

TEST(CommandLine, ADurationHasSecondsAClockTimeOrUnits) {
  const std::vector<std::pair<double, Words>> times{
      {90, {"90", "9e1", "90s", "90 S", "1:30", "01:30", "0:01:30", "1m30s", "1m30", "1,5m", "1 min 30 sec"}},
      {5400, {"1h30m", "1h30", "1.5h", "90:00", "1:30:00", "90 minutes"}},
      {0.5, {"0,5", "500ms", "0:00.5"}}};
  for (const auto& [seconds, spellings] : times) {
    for (const std::string& text : spellings) {
      EXPECT_EQ(parse<RecordCommand>({"record", "-", "--duration", text}).recorder.duration, seconds * 1s)
          << text;
    }
  }
}

TEST(CommandLine, ABitrateNeedsItsUnitWhereItCouldMeanTwoThings) {
  const auto rate_of = [](const char* text) {
    return parse<RecordCommand>({"record", "a.mkv", "--bitrate", text}).recorder.bits_per_second;
  };
  for (const char* text : {"6M", "6m", "6000k", " 6 Mbit/s", "6Mbps", "6000 kbps", "6,0M", "6000000"}) {
    EXPECT_EQ(rate_of(text), 6'000'000) << text;
  }
  for (const char* text : {"6", "6000", "0", "-1M", "fast", "1e30M"})
    EXPECT_THROW(rate_of(text), UsageError) << text;
}

TEST(CommandLine, OtherValuesMayHaveAnyCaseSpacesAndUnits) {
  for (const char* rate : {"60fps", "60 FPS", "60Hz", "60p", " 60", "60,0", "120 / 2"}) {
    EXPECT_EQ(capture_with("--fps", rate).max_fps, 60) << rate;
  }
  EXPECT_EQ(capture_with("--fps", "23,976").max_fps, 23.976);
  for (const char* region : {"640X360+10+20", "640×360+10+20", " 640 x 360 + 10 + 20 ", "10,20 640x360"}) {
    EXPECT_TRUE(capture_with("--region", region).region == (Rect{10, 20, 640, 360})) << region;
  }
  const auto serve = parse<ServeCommand>({"Serve", "--backend", " X11", "--Quality", "Exact ", "--web-port",
                                          " 81", "--monitor", "2 ", "--listen", " :1 ", "--record", " a.mkv ",
                                          "--encoder", "LibX264"});
  EXPECT_EQ(serve.source.capture.backend, "x11");
  EXPECT_EQ(serve.server.quality, ServerOptions::kExactQuality);
  EXPECT_EQ(serve.server.web_port, 81);
  EXPECT_EQ(serve.source.capture.monitor, "2");
  EXPECT_EQ(serve.server.listen, ":1");
  EXPECT_EQ(serve.recorder.target, " a.mkv");
  EXPECT_EQ(serve.recorder.encoder, "libx264");
  EXPECT_EQ(parse<ServeCommand>({"serve", "--quality", "80%"}).server.quality, 80);
  EXPECT_EQ(parse<DoctorCommand>({"doctor", "--backend", "AUTO"}).backend, "auto");
  EXPECT_EQ(parse<RecordCommand>({"record", " srt://host:1 "}).recorder.target, "srt://host:1");
  EXPECT_EQ(parse_command_line({"list", "--stats=JSON"}).stats, StatsFormat::kJson);
  EXPECT_EQ(parse_command_line({"view", "--stats", "json", "host"}).stats, StatsFormat::kJson);
}

TEST(CommandLine, EachMistakeIsNamedInOneLine) {
  const std::vector<std::pair<Words, std::string>> cases{
      {{"--verbose"}, "a command"},
      {{"help", "sevre"}, "no command 'sevre'"},
      {{"sevre"}, "no command 'sevre'"},
      {{"serve", "--fsp", "60"}, "no option --fsp"},
      {{"serve", "--password=secret"}, "no option --password;"},
      {{"serve", "extra"}, "'extra'"},
      {{"serve", "--fps"}, "--fps"},
      {{"serve", "--fps", "0"}, "from 1 to 1000"},
      {{"serve", "--fps", "1001"}, "from 1 to 1000"},
      {{"serve", "--fps", "nan"}, "from 1 to 1000"},
      {{"serve", "--fps", "6 0"}, "from 1 to 1000"},
      {{"serve", "--fps", "1,000"}, "decimals or thousands"},
      {{"record", "a.mkv", "--duration", "1,500"}, "decimals or thousands"},
      {{"record", "a.mkv", "--duration", "1:75"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "1:"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "30s1m"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "1s30"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "2 weeks"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "0s"}, "1h30m"},
      {{"record", "a.mkv", "--duration", "-5"}, "1h30m"},
      {{"serve", "--region", "0,0,640,480"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "640x"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "0x10+0+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "10x10+5"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "10x10+-5+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--region", "99999999999x1+0+0"}, "WIDTHxHEIGHT+X+Y"},
      {{"serve", "--gpu", "on"}, "auto or off"},
      {{"serve", "--scale", "0"}, "a factor"},
      {{"serve", "--scale", "1280 720"}, "a factor"},
      {{"serve", "--scale", "x"}, "a factor"},
      {{"serve", "--scale", "0x0"}, "a factor"},
      {{"serve", "--scale", "0%"}, "a factor"},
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
  EXPECT_EQ(to_line(json), R"({"text":"\"\u7a93\" \\ \u001b[2J\n\ufffd","list":[1,2.0,0.667,true,null,null],)"
                           R"("large":18446744073709551615})");
}

}  // namespace
}  // namespace framewire::app
