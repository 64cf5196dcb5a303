// shot, list and doctor, and what all subcommands share.
#include <png.h>

#include "app/program.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

Image decode_png(const std::string& bytes) {
  png_image header{.version = PNG_IMAGE_VERSION};
  if (!png_image_begin_read_from_memory(&header, bytes.data(), bytes.size()))
    throw std::runtime_error(header.message);
  header.format = PNG_FORMAT_BGRA;
  Image image({static_cast<int>(header.width), static_cast<int>(header.height)});
  png_image_finish_read(&header, nullptr, image.view().data,
                        static_cast<png_int_32>(image.view().stride_bytes()), nullptr);
  return image;
}

TEST(Program, PrintsItsVersion) {
  const Outcome outcome = User().run({"--version"});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.out, "framewire " FRAMEWIRE_VERSION "\n");
}

TEST(Program, EveryOptionIsInTheManual) {
  const std::string manual = read_file(FRAMEWIRE_MANUAL);
  const auto first_words = [](const std::string& help) {
    Words words;
    for (std::size_t at = 0; (at = help.find("\n  ", at)) != std::string::npos;) {
      at += 3;
      if (help[at] != ' ' && help[at + 1] != 'h')
        words.push_back(help.substr(at, help.find_first_of(" [", at) - at));
    }
    return words;
  };
  const User user;
  int options = 0;
  for (const std::string& command : first_words(user.run({"--help"}).out)) {
    EXPECT_TRUE(has(manual, command)) << command;
    for (const std::string& option : first_words(user.run({command, "--help"}).out)) {
      if (!option.starts_with("--")) continue;
      EXPECT_TRUE(has(manual, option)) << command << ' ' << option;
      ++options;
    }
  }
  EXPECT_GT(options, 20);
}

TEST(Program, BadInputGetsOneLineAndItsExitCode) {
  const User user;
  Screen screen({320, 200});
  const std::string file = user.path("a.png");
  EXPECT_TRUE(fails(user.run({"shot", "--bogus", file}), 2, "--bogus"));
  EXPECT_TRUE(fails(user.run({"\x1b[2J\nserve"}), 2, "'?[2J?serve'"));
  EXPECT_TRUE(fails(user.run({"shot", file}), 1, "DISPLAY"));
  EXPECT_TRUE(fails(user.run({"shot", "--backend", "nope", file}), 2, "nope"));
  EXPECT_TRUE(fails(user.run({"doctor", "--backend", "nope"}), 2, "nope"));
  EXPECT_TRUE(fails(user.run({"shot", "--monitor", "7", file}, &screen), 2, "monitor '7'"));
  EXPECT_TRUE(fails(user.run({"shot", "--window", "nothing", file}, &screen), 2, "nothing"));
  EXPECT_TRUE(fails(user.run({"shot", "--region", "300x100+21+0", file}, &screen), 2, "320x200"));
  EXPECT_TRUE(fails(user.run({"shot", "--scale", "100", file}, &screen), 2, "16384"));
  EXPECT_TRUE(fails(user.run({"shot", user.path("missing/a.png")}, &screen), 1, "No such file"));
  EXPECT_FALSE(std::filesystem::exists(file));
}

TEST(Program, AFullOutputIsAFailure) {
  EXPECT_TRUE(
      fails(run({"sh", "-c", "exec \"$0\" --help >/dev/full", FRAMEWIRE_PROGRAM}), 1, "standard output"));
}

TEST(Shot, SavesTheScreenExactly) {
  const User user;
  Screen screen({333, 201});
  screen.run({"xsetroot", "-mod", "7", "5", "-fg", "#fe8001", "-bg", "#123456"});
  const Image expected = screen.pixels();

  const std::string file = user.path("снимок 1.png");
  write_file(file, "older");
  ASSERT_EQ(user.run({"shot", "--no-cursor", file}, &screen).exit_code, 0);
  EXPECT_TRUE(same_pixels(decode_png(read_file(file)).view(), expected.view()));

  const Outcome part =
      user.run({"shot", "--no-cursor", "--region", "50x40+3+2", "--stats=json", "-"}, &screen);
  EXPECT_TRUE(same_pixels(decode_png(part.out).view(), expected.view().crop({3, 2, 50, 40})));
  EXPECT_TRUE(has(part.err, R"("backend":"x11")")) << part.err;
  EXPECT_EQ(decode_png(user.run({"shot", "--backend", "demo", "--scale", "0.25", "-"}).out).size(),
            (Size{320, 180}));
}

TEST(Shot, AFailureLeavesNothingBehind) {
  const User user;
  std::filesystem::create_directories(user.path("out/folder.png"));
  EXPECT_TRUE(fails(user.run({"shot", "--backend", "demo", "--scale", "8x8", user.path("out/folder.png")}), 1,
                    "folder.png"));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(user.path("out")), {}), 1);
}

TEST(List, ShowsMonitorsAndWhyABackendCannotBeUsed) {
  const User user;
  Screen screen({320, 200});
  EXPECT_TRUE(has(user.run({"list"}, &screen).out, "320x200+0+0"));
  EXPECT_TRUE(json_holds(user.run({"list", "--json"}, &screen).out,
                         "j['monitors'][0]['number'] == 1 and j['windows'] == [] and "
                         "j['monitors'][0]['area'] == dict(x=0, y=0, width=320, height=200) and "
                         "dict(name='x11', usable=True, problem=None) in j['backends']"));

  const Outcome headless = user.run({"list", "--json"});
  EXPECT_EQ(headless.exit_code, 0);
  EXPECT_TRUE(json_holds(headless.out,
                         "any(b['name'] == 'x11' and 'DISPLAY' in b['problem'] for b in j['backends'])"));
}

TEST(Doctor, MeasuresAWorkingBackend) {
  const User user;
  Screen screen({320, 200});
  const auto still = user.start({"doctor"}, &screen);
  const Outcome moving = user.run({"doctor", "--json", "--backend", "demo"});
  EXPECT_EQ(moving.exit_code, 0);
  EXPECT_TRUE(json_holds(
      moving.out,
      "[(t['works'], t['error'], t['wait_method'], 0 < t['fps'] < 146, t['cpu_ms_per_frame'] > 0, "
      "t['first_frame_ms'] > 0) for t in j['trials']] == [(True, None, 'timer', True, True, True)]"));
  EXPECT_EQ(still->wait(), 0);
  EXPECT_TRUE(has(still->out(), "x11 on screen (320x200") && has(still->out(), "hardly changed"))
      << still->out();
}

TEST(Doctor, ExplainsEachFailureAndFailsIfNothingWorks) {
  const Outcome outcome = User().run({"doctor", "--json"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(json_holds(outcome.out,
                         "j['trials'] and all(not t['works'] and t['error']['kind'] == 'unavailable' and "
                         "t['error']['message'] and t['error']['advice'] for t in j['trials'])"));
}

}  // namespace
}  // namespace framewire::test
