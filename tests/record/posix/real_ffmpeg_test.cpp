#include <fcntl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <list>
#include <set>

#include "feed/viewer_text.hpp"
#include "framewire/receiver.hpp"
#include "framewire/recorder.hpp"
#include "framewire/server.hpp"
#include "os/posix/descriptor.hpp"
#include "record/posix/playing.hpp"
#include "record/posix/simulated_recording.hpp"
#include "support/canvas.hpp"
#include "support/colours.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"
#include "support/posix/cache_folder.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {
namespace {

const Words kRecordDemo{PROGRAM, "record", "--backend", "demo", "--scale", "320x180", "--fps", "30"};

class RealFile : public testing::TestWithParam<const char*> {
 public:
  bool comes_to_hold(std::size_t frames) const {
    return wait_until([&] { return decode(file).size() >= frames; });
  }

  const TempFolder folder;
  const std::string file = folder / (std::string("-a b:c.") + GetParam());
};

INSTANTIATE_TEST_SUITE_P(Formats, RealFile, testing::Values("mkv", "mp4"),
                         [](const auto& test) { return test.param; });

TEST_P(RealFile, HasTheRightColoursTagsAndLength) {
  Canvas canvas(144);
  push(canvas, colour_bars({321, 181}));
  Recorder recorder(canvas, {.target = file, .duration = 0.5s});
  ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; }));
  recorder.finish();

  EXPECT_EQ(probe(file, "stream=width,height,pix_fmt,color_range,color_space,color_transfer,color_primaries"),
            "320\n180\nyuv420p\ntv\nbt709\nbt709\nbt709\n");
  EXPECT_NEAR(std::stod(probe(file, "format=duration")), 0.5, 0.01);
  const std::vector<Image> frames = decode(file);
  ASSERT_EQ(frames.size(), recorder.stats().frames_written);
  EXPECT_TRUE(shows_colour_bars(frames.back().view()));
}

TEST_P(RealFile, KeepsItsSizeThroughAResizeAndEndsOnTheLastPicture) {
  Canvas canvas(59.94);
  push(canvas, solid_image(kSize, 0));
  Recorder recorder(canvas, {.target = file, .encoder = "libx264"});
  ASSERT_TRUE(wait_until([&] { return recorder.stats().frames_written > 1; }));
  push(canvas, colour_bars({1280, 720}));
  recorder.finish();
  const std::vector<Image> frames = decode(file);
  ASSERT_FALSE(frames.empty());
  EXPECT_TRUE(shows_colour_bars(frames.back().view()));
  EXPECT_NEAR(std::stod(probe(file, "format=duration")), to_seconds(recorder.stats().recorded), 0.02);
}

TEST_P(RealFile, PlaysAfterCtrlCOrAKill) {
  for (const int signal : {SIGINT, SIGKILL}) {
    std::filesystem::remove(file);
    Process program(kRecordDemo + Words{"--encoder", "libx264", file});
    ASSERT_TRUE(comes_to_hold(10)) << program.err();
    // To the whole group, as a terminal sends it.
    kill(-program.pid(), signal);
    EXPECT_EQ(program.wait(), signal == SIGINT ? 0 : 128 + SIGKILL);
    const Outcome played = run(decode_command(file) + Words{"-"});
    EXPECT_EQ(played.err, "");
    EXPECT_GE(frames_in(played.out).size(), 10U);
    if (signal == SIGINT) {
      EXPECT_GT(std::stod(probe(file, "format=duration")), 0.3);
    }
  }
}

TEST_P(RealFile, OfAVariableRateThatStartsStillIsReadAtItsTrueRateAndSurvivesAConversion) {
  // Longer than ffmpeg looks for the rate.
  constexpr int kStillSlots = 6 * 60;
  std::vector<Image> greys;
  for (Pixel grey = 0; grey <= 40; ++grey) greys.push_back(solid_image(kSize, 6 * grey * 0x010101));
  record_on_simulated_clock(
      {.target = file, .encoder = "libx264", .duration = 7s, .variable_rate = true}, 60, [&](int slot) {
        const int index = slot - kStillSlots;
        return slot == 0 ? &greys.front() : index > 0 && index < std::ssize(greys) ? &greys[index] : nullptr;
      });
  EXPECT_EQ(probe(file, "stream=r_frame_rate"), "60/1\n");

  const auto count_pictures = [](const std::string& video) {
    std::set<Pixel> levels;
    for (const Image& frame : decode(video)) levels.insert(((*frame.view().data & 0xff) + 3) / 6);
    return levels.size();
  };
  const std::string converted = folder / "b.mp4";
  ASSERT_EQ(run({"ffmpeg", "-i", file, "-preset", "ultrafast", "-qp", "0", converted}).exit_code, 0);
  EXPECT_EQ(count_pictures(file), greys.size());
  EXPECT_EQ(count_pictures(converted), count_pictures(file));
}

TEST_P(RealFile, OfAReceiverHasTheServersRate) {
  Canvas canvas(144);
  push(canvas, colour_bars(kSize));
  const Server server(canvas, {.listen = "127.0.0.1:0", .web_port = std::nullopt, .insecure = true});
  const Receiver receiver({.address = server.info().address, .insecure = true});
  Recorder recorder(receiver, {.target = file, .encoder = "libx264", .duration = 0.5s});
  ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; }));
  recorder.finish();
  EXPECT_EQ(probe(file, "stream=r_frame_rate"), "144/1\n");
}

TEST_P(RealFile, IsWholeAfterTheSignalOfAServiceManagerOrAClosedTerminal) {
  for (const int signal : {SIGTERM, SIGHUP}) {
    std::filesystem::remove(file);
    Process program(kRecordDemo + Words{"--encoder", "libx264", file});
    ASSERT_TRUE(comes_to_hold(10)) << program.err();
    program.signal(signal);
    EXPECT_EQ(program.wait(), 0) << program.err();
    EXPECT_TRUE(has(program.err(), ", " + std::to_string(decode(file).size()) + " frames.")) << program.err();
  }
}

TEST_P(RealFile, IsCompletedWhileAForkedChildLives) {
  Canvas canvas(30);
  push(canvas, colour_bars(kSize));
  Recorder recorder(canvas, {.target = file});
  ASSERT_TRUE(wait_until([&] { return recorder.stats().frames_written > 5; }));
  const pid_t child = fork();
  if (child == 0) _exit(pause());
  EXPECT_NO_THROW(recorder.finish());
  EXPECT_NEAR(std::stod(probe(file, "format=duration")), to_seconds(recorder.stats().recorded), 0.02);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
}

TEST_P(RealFile, GoesIntoANamedPipeFromTheTimeThatItsReaderComes) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  Canvas canvas(30);
  push(canvas, solid_image(kSize, 0));
  LogBook log;
  Recorder recorder(canvas, {.target = file, .log = log.sink()});
  ASSERT_TRUE(log.comes_to_say("when a reader connects"));
  push(canvas, colour_bars(kSize));
  Process reader(decode_command(file) + Words{"-"});
  ASSERT_TRUE(wait_until([&] { return recorder.stats().frames_written > 5; }));
  recorder.finish();
  ASSERT_EQ(reader.wait(), 0) << reader.err();
  const std::vector<Image> frames = frames_in(reader.out());
  ASSERT_EQ(frames.size(), recorder.stats().frames_written);
  EXPECT_TRUE(shows_colour_bars(frames.front().view()));
}

TEST_P(RealFile, FailsIfThePipesReaderTakesNothing) {
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  const Descriptor reader(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  const auto sink = make_file_sink(Destination(file), {.target = file}, {}, {.pipe = 50ms});
  sink->open({.size = kSize, .rate = {2, 1}});
  VideoFrame frame(kSize);
  const std::string message = message_of([&] {
    for (int slot = 0; slot < 1000; ++slot) {
      frame.update(noise_image(kSize, slot).view(), rect_of(kSize));
      sink->write(frame, slot, /*is_repeat=*/false);
    }
  });
  EXPECT_TRUE(has(message, "timed out")) << message;
}

TEST_P(RealFile, KeepsItsLinksAndItsModeWhenReplaced) {
  namespace fs = std::filesystem;
  const fs::perms only_mine = fs::perms::owner_read | fs::perms::owner_write;
  write_file(folder / "real", "older");
  fs::permissions(folder / "real", only_mine);
  fs::create_hard_link(folder / "real", folder / "other");
  fs::create_symlink("real", file);
  ASSERT_EQ(
      run(kRecordDemo + Words{"--encoder", "libx264", "--duration", "0.2", "--overwrite", file}).exit_code,
      0);
  EXPECT_TRUE(fs::is_symlink(file));
  EXPECT_EQ(fs::status(file).permissions(), only_mine);
  EXPECT_FALSE(decode(folder / "other").empty());
}

TEST_P(RealFile, PlaysAfterTheDiskHasFilled) {
  ASSERT_EQ(mount("none", folder.path().c_str(), "tmpfs", 0, "size=1m"), 0);
  Canvas canvas(15);
  Recorder recorder(canvas, {.target = file, .encoder = "libx264"});
  std::uint32_t seed = 0;
  EXPECT_TRUE(wait_until([&] {
    push(canvas, noise_image(kSize, ++seed));
    return recorder.stats().ended;
  }));
  const std::string message = message_of([&] { recorder.finish(); });
  EXPECT_TRUE(has(message, "No space left")) << message;
  EXPECT_GE(decode(file).size(), 5U);
  umount2(folder.path().c_str(), MNT_DETACH);
}

TEST(RealFfmpeg, APipeThatNobodyReadsGivesNothing) {
  const TempFolder folder;
  const std::string file = folder / "a.mp4";
  ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
  Process program(kRecordDemo + Words{"--encoder", "libx264", file});
  ASSERT_TRUE(wait_until([&] { return has(program.err(), "when a reader connects"); }));
  program.signal(SIGINT);
  EXPECT_EQ(program.wait(), 1);
  EXPECT_TRUE(has(program.err(), "nothing was recorded")) << program.err();
}

TEST(RealFfmpeg, AnSrtListenerWaitsForEachCaller) {
  Canvas canvas(30);
  push(canvas, colour_bars(kSize));
  LogBook log;
  Recorder recorder(
      canvas, {.target = "srt://127.0.0.1:9000?mode=listener", .encoder = "libx264", .log = log.sink()});
  for (int caller = 0; caller < 2; ++caller) {
    const Outcome outcome =
        run(decode_command("srt://127.0.0.1:9000?connect_timeout=20000") + Words{"-frames:v", "3", "-"});
    const std::vector<Image> frames = frames_in(outcome.out);
    ASSERT_EQ(frames.size(), 3U) << outcome.err << log.text();
    EXPECT_TRUE(shows_colour_bars(frames.back().view()));
    ASSERT_TRUE(log.comes_to_say("waiting for the next reader", caller + 1));
  }
  recorder.finish();
}

TEST(RealFfmpeg, AnSrtWatcherIsLeftWithTheNoticeOfTheEnd) {
  Canvas canvas(30);
  push(canvas, colour_bars(kSize));
  const std::string url = "srt://127.0.0.1:9000?latency=20000&tlpktdrop=0";
  Process reader(decode_command(url + "&mode=listener") + Words{"-"});
  Recorder recorder(canvas, {.target = url, .encoder = "libx264", .waits_for_server = true});
  ASSERT_TRUE(wait_until([&] { return !reader.out().empty(); })) << reader.err();
  recorder.finish();
  reader.wait();
  EXPECT_GT(psnr_db(frames_in(reader.out()).back().view(), Notice::of_end().paint({}, kSize).view()), 25);
}

TEST(RealFfmpeg, AFailedEncoderIsOneLineAndLeavesTheOldFile) {
  const TempFolder folder;
  write_file(folder / "a.mkv", "precious");
  const Outcome outcome = run(kRecordDemo + Words{folder / "a.mkv", "--overwrite", "--encoder", "nonesuch"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(has(outcome.err, "nonesuch does not work")) << outcome.err;
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1);
  EXPECT_EQ(read_file(folder / "a.mkv"), "precious");
}

// Runs the program with its standard output piped into `reader`.
Words piped_into(const std::string& reader, const Words& arguments) {
  return Words{"bash", "-o", "pipefail", "-c", "\"$@\" | " + reader, "bash"} + kRecordDemo + arguments;
}

TEST(RealFfmpeg, ReadsEverySlotOfTheStandardOutputEvenAfterAStall) {
  // The stall begins once the header has come, however long the program takes to start.
  const Outcome outcome = run(piped_into(R"((read -r header; sleep 0.5; echo "$header"; cat) | )"
                                         "ffprobe -v error -count_frames -of csv -show_entries "
                                         "stream=width,color_range,r_frame_rate,nb_read_frames -",
                                         {"-", "--fps", "59.94", "--duration", "1.5", "--stats=json"}));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_EQ(outcome.out, "stream,320,tv,60000/1001,90\n");
  EXPECT_TRUE(has(outcome.err, "recorded_s"));
}

TEST(RealFfmpeg, AReaderThatLeavesIsAnError) {
  const Outcome outcome = run(piped_into("head -c 9", {"-"}));
  EXPECT_EQ(outcome.out, "YUV4MPEG2");
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(has(outcome.err, "takes no more video")) << outcome.err;
}

// With the manual's settings, in which publishing needs a password.
class RealMediaMtx : public testing::Test {
 public:
  RealMediaMtx() {
    const std::string manual = read_file(FRAMEWIRE_DOCS "/recording.md");
    const std::size_t start = manual.find("rtspTransports");
    std::string settings = manual.substr(start, manual.find("```", start) - start);
    const std::string_view example = "CHOOSE-ONE";
    settings.replace(settings.find(example), example.size(), "hunter2");
    write_file(
        folder_ / "mediamtx.yml",
        "rtspAddress: 127.0.0.1:8554\nrtmpAddress: 127.0.0.1:1935\nsrtAddress: 127.0.0.1:8890\n" + settings);
    push(canvas, colour_bars(kSize));
  }

  void SetUp() override { start_server(); }

  void start_server() {
    server.emplace(Words{mediamtx_program(), folder_ / "mediamtx.yml"});
    ASSERT_TRUE(wait_until([&] { return has(server->out(), "[SRT]") || server->wait(0s); }));
    ASSERT_FALSE(server->wait(0s)) << "run scripts/fetch/mediamtx\n" << server->out();
  }

  void expect_bars_at(int reader_count) {
    ASSERT_TRUE(wait_until([&] { return has(server->out(), "stream is available"); }))
        << server->out() << log.text();
    std::list<Process> readers;
    for (int i = 0; i < reader_count; ++i) {
      readers.emplace_back(decode_command("rtsp://127.0.0.1:8554/screen") + Words{"-frames:v", "3", "-"});
    }
    for (Process& reader : readers) {
      ASSERT_EQ(reader.wait(), 0) << reader.err();
      const std::vector<Image> frames = frames_in(reader.out());
      ASSERT_EQ(frames.size(), 3U);
      EXPECT_TRUE(shows_colour_bars(frames.back().view()));
    }
  }

  void expect_to_outlive_a_restart(const std::string& url, int reader_count) {
    Recorder recorder(canvas, {.target = url, .encoder = "libx264", .log = log.sink()});
    ASSERT_NO_FATAL_FAILURE(expect_bars_at(reader_count));
    server.reset();
    ASSERT_TRUE(log.comes_to_say("record: lost")) << log.text();
    start_server();
    expect_bars_at(1);
    recorder.finish();
    EXPECT_FALSE(has(log.text(), "hunter2")) << log.text();
  }

  void expect_watcher_to_see_the_end(const std::string& url) {
    Recorder recorder(canvas, {.target = url, .encoder = "libx264"});
    ASSERT_TRUE(wait_until([&] { return has(server->out(), "stream is available"); }));
    Process reader(decode_command("rtsp://127.0.0.1:8554/screen") + Words{"-"});
    ASSERT_TRUE(wait_until([&] { return !reader.out().empty(); }));
    recorder.finish();
    reader.wait();
    EXPECT_GT(psnr_db(frames_in(reader.out()).back().view(), Notice::of_end().paint({}, kSize).view()), 25);
  }

  LogBook log;
  Canvas canvas{60};
  std::optional<Process> server;

 private:
  TempFolder folder_;
};

TEST_F(RealMediaMtx, RtspFansOutToTenReadersAndOutlivesARestart) {
  expect_to_outlive_a_restart("rtsp://presenter:hunter2@127.0.0.1:8554/screen", 10);
}

TEST_F(RealMediaMtx, RtmpOutlivesARestart) {
  expect_to_outlive_a_restart("rtmp://127.0.0.1:1935/screen?user=presenter&pass=hunter2", 1);
}

TEST_F(RealMediaMtx, SrtOutlivesARestart) {
  expect_to_outlive_a_restart("srt://127.0.0.1:8890?streamid=publish:screen:presenter:hunter2", 1);
}

TEST_F(RealMediaMtx, AnRtspStreamLeavesItsWatcherWithTheNoticeOfTheEnd) {
  expect_watcher_to_see_the_end("rtsp://presenter:hunter2@127.0.0.1:8554/screen");
}

TEST_F(RealMediaMtx, AnRtmpStreamLeavesItsWatcherWithTheNoticeOfTheEnd) {
  expect_watcher_to_see_the_end("rtmp://127.0.0.1:1935/screen?user=presenter&pass=hunter2");
}

TEST_F(RealMediaMtx, AWrongPasswordFailsAndIsNotShown) {
  const Outcome outcome = run(kRecordDemo + Words{"--verbose", "--encoder", "libx264",
                                                  "rtsp://presenter:hunter3@127.0.0.1:8554/screen"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_TRUE(has(outcome.err, "401")) << outcome.err;
  EXPECT_FALSE(has(outcome.err, "hunter3")) << outcome.err;
}

}  // namespace
}  // namespace framewire::test
