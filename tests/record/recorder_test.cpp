#include "framewire/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <future>
#include <sstream>

#include "feed/hub.hpp"
#include "os/config_folder.hpp"
#include "record/destination.hpp"
#include "record/video_sink.hpp"
#include "support/canvas.hpp"
#include "support/images.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

// More than a pipe holds, so that a stalled ffmpeg is felt at once.
constexpr Size kSize{1280, 720};
constexpr int kWhiteLuma = 235;

// With stand_in_ffmpeg.cpp as the only ffmpeg.
class FfmpegStandIn : public testing::Test {
 public:
  struct Written {
    std::int64_t slot = 0;
    int luma = 0;
  };

  FfmpegStandIn() { push(canvas, solid_image(kSize, 0)); }

  void begin(const std::string& misbehaviour) const { write_file(folder / misbehaviour, ""); }
  void end(const std::string& misbehaviour) const { std::filesystem::remove(folder / misbehaviour); }

  RecorderOptions options(const std::string& target = "") {
    return {.target = target.empty() ? to_utf8(folder / "out.mkv") : target,
            .encoder = "libx264",
            .log = log.sink()};
  }
  // The command line of a short recording, one argument a line.
  std::string arguments_for(const RecorderOptions& chosen) const {
    const std::size_t earlier = frames().size();
    Recorder recorder(canvas, chosen);
    // finish() gives a stream only a moment, in which ffmpeg may not even start.
    EXPECT_TRUE(comes_to_write(earlier + 1));
    recorder.finish();
    return test::read_file(folder / "arguments");
  }
  std::vector<Written> frames() const {
    std::istringstream text(exists(folder / "frames") ? test::read_file(folder / "frames") : "");
    std::vector<Written> result;
    for (Written frame; text >> frame.slot >> frame.luma;) result.push_back(frame);
    return result;
  }
  bool comes_to_write(std::size_t count) const {
    return wait_until([&] { return frames().size() >= count; });
  }

  const TempFolder folder;
  LogBook log;
  Canvas canvas{100};

 private:
  ScopedVariable path_{"PATH", std::filesystem::path(STAND_IN_FFMPEG).parent_path().string()};
  ScopedVariable folder_{"STAND_IN_FOLDER", folder.path().string()};
};

TEST_F(FfmpegStandIn, AStillScreenFillsItsDurationWithFewFrames) {
  RecorderOptions chosen = options();
  chosen.duration = 1s;
  Recorder recorder(canvas, chosen);
  ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; }));
  recorder.finish();
  EXPECT_EQ(frames().front().slot, 0);
  EXPECT_EQ(frames().back().slot, 99);
  EXPECT_LE(frames().size(), 24U + 6U);
  EXPECT_EQ(recorder.stats().frames_written, frames().size());
  EXPECT_NEAR(to_seconds(recorder.stats().recorded), 1, 1e-6);
  EXPECT_FALSE(hub_of(canvas)->demand().frames);
}

TEST_F(FfmpegStandIn, AStalledEncoderCostsFramesButNeitherTimeNorTheLastPicture) {
  begin("stall");
  const TimePoint before_start = Clock::now();
  Recorder recorder(canvas, options());
  ASSERT_TRUE(comes_to_write(1));
  const TimePoint after_start = Clock::now();

  FrameReader other_output(canvas);
  // More different pictures than the start of a recording may queue.
  for (Pixel grey = 1; grey < 200 || Clock::now() < after_start + 500ms; ++grey) {
    push(canvas, solid_image(kSize, grey % 200 * 0x010101));
    ASSERT_TRUE(other_output.next(30s));
  }
  push(canvas, solid_image(kSize, 0xffffff));
  end("stall");
  const TimePoint before_end = Clock::now();
  recorder.finish();

  EXPECT_GE(frames().back().slot + 1, to_seconds(before_end - after_start) * 100);
  EXPECT_LE(frames().back().slot - 2, to_seconds(Clock::now() - before_start) * 100);
  EXPECT_EQ(frames().back().luma, kWhiteLuma);
  EXPECT_GT(recorder.stats().frames_skipped, 10U);
}

TEST_F(FfmpegStandIn, ShowsAPauseAndEndsWithItsFeedOnWhatSuitsItsAudience) {
  constexpr int kBlackLuma = 16;
  const auto comes_to_show = [&](int least_luma, int most_luma) {
    return wait_until([&] {
      const std::vector<Written> written = frames();
      return !written.empty() && written.back().luma >= least_luma && written.back().luma <= most_luma;
    });
  };
  for (const std::string target : {"", "rtmp://127.0.0.1:1/a"}) {
    Canvas feed;
    push(feed, solid_image(kSize, 0xffffff));
    std::filesystem::remove(folder / "frames");
    Recorder recorder(feed, options(target));
    ASSERT_TRUE(comes_to_show(kWhiteLuma, kWhiteLuma));
    hub_of(feed)->set_status({.state = Status::State::kPaused});
    ASSERT_TRUE(comes_to_show(kBlackLuma + 1, kWhiteLuma - 1));
    hub_of(feed)->set_status({.state = Status::State::kRunning});
    ASSERT_TRUE(comes_to_show(kWhiteLuma, kWhiteLuma));
    hub_of(feed)->set_status({.state = Status::State::kEnded});
    ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; }));
    EXPECT_NO_THROW(recorder.finish());
    EXPECT_EQ(frames().back().luma, target.empty() ? kWhiteLuma : kBlackLuma);
  }
}

TEST_F(FfmpegStandIn, SaysSoIfThereNeverWasAPicture) {
  const Canvas blank;
  EXPECT_TRUE(has(message_of([&] { Recorder(blank, options()).finish(); }), "nothing was recorded"));
}

TEST_F(FfmpegStandIn, PicksTheFirstEncoderThatWorks) {
  RecorderOptions automatic = options();
  automatic.encoder = "";
  for (const std::string name :
       {"h264_nvenc", "h264_amf", "h264_qsv", "h264_vaapi", "libx264", "libopenh264", "h264_mf"}) {
    EXPECT_TRUE(has(arguments_for(automatic), "-c:v\n" + name + "\n"));
    begin("broken-" + name);
  }
  EXPECT_TRUE(has(message_of([&] { return Recorder(canvas, automatic); }),
                  "libx264 does not work (ffmpeg: no such device)"));
}

TEST_F(FfmpegStandIn, WithoutLibx264AnOddSizeGoesToOtherSoftwareOrStaysWithTheHardware) {
  push(canvas, solid_image({100, 100}, 0));
  RecorderOptions automatic = options();
  automatic.encoder = "";
  for (const std::string name : {"libx264", "libopenh264", "h264_mf", "h264_nvenc"}) {
    EXPECT_TRUE(has(arguments_for(automatic), "-c:v\n" + name + "\n"));
    begin("broken-" + name);
  }
}

TEST_F(FfmpegStandIn, AmdsEncoderGetsKeyFramesWithHeadersAsFarAsFfmpegAllows) {
  RecorderOptions chosen = options("srt://127.0.0.1:1");
  chosen.encoder = "h264_amf";
  for (const bool is_old : {false, true}) {
    if (is_old) begin("old");
    const std::string arguments = arguments_for(chosen);
    EXPECT_EQ(has(arguments, "-forced_idr\n1\n"), !is_old);
    EXPECT_TRUE(has(arguments, "-g\n30\n") && has(arguments, "-header_spacing\n30\n")) << arguments;
  }
}

TEST_F(FfmpegStandIn, AFileHasThePicturesFromBeforeTheTrialsEnded) {
  begin("slow-trial");
  Canvas feed(100);
  RecorderOptions chosen = options();
  chosen.duration = 0.1s;
  auto recorder = std::async(std::launch::async, [&] { return std::make_unique<Recorder>(feed, chosen); });
  EXPECT_TRUE(wait_until([&] { return hub_of(feed)->demand().frames; }));
  push(feed, solid_image(kSize, 0xffffff));
  // The recorder lets go of the feed at the end of the duration.
  EXPECT_TRUE(wait_until([&] { return !hub_of(feed)->demand().frames; }));
  push(feed, solid_image(kSize, 0));
  end("slow-trial");
  recorder.get()->finish();
  EXPECT_EQ(std::ranges::count(frames(), kWhiteLuma, &Written::luma), 10);
}

TEST_F(FfmpegStandIn, TheWatchdogEndsAStreamThatCannotConnectButLetsAListenerWait) {
  begin("no-reader");
  // The pipe holds frames of this size, so writing does not block.
  const VideoFrame frame({16, 16});
  const auto start = [&](const std::string& url) {
    auto sink = make_ffmpeg_sink(Destination(url), options(url), {}, /*watchdog_tick=*/5ms);
    sink->write(frame, {30, 1}, 0);
    return sink;
  };
  const auto listener = start("srt://127.0.0.1:1?mode=listener");
  // The listener outlasts two whole timeouts that began after its own.
  for (int later = 0; later < 2; ++later) {
    const std::string message = message_of([&] { start("rtmp://127.0.0.1:1/a")->finish(); });
    EXPECT_TRUE(has(message, "ffmpeg was stuck for 10 s")) << message;
  }
  EXPECT_TRUE(listener->write(frame, {30, 1}, 1));
}

TEST_F(FfmpegStandIn, AListenerThatNobodyCalledSaysThatNothingWasRecorded) {
  begin("no-reader");
  Recorder recorder(canvas, options("srt://127.0.0.1:1?latency=1&mode=listener"));
  ASSERT_TRUE(log.comes_to_say("when a reader connects"));
  EXPECT_TRUE(has(message_of([&] { recorder.finish(); }), "nothing was recorded, because no reader"));
}

TEST_F(FfmpegStandIn, APictureTooWideForHardwareGoesToSoftwareUnlessOneWasNamed) {
  push(canvas, solid_image({5120, 300}, 0));
  RecorderOptions chosen = options();
  chosen.encoder = "";
  EXPECT_TRUE(has(arguments_for(chosen), "-c:v\nlibx264\n"));
  chosen.encoder = "hevc_nvenc";
  EXPECT_TRUE(has(arguments_for(chosen), "-c:v\nhevc_nvenc\n"));
}

TEST_F(FfmpegStandIn, TargetsReachFfmpegAsTheyAre) {
  const std::string file = to_utf8(std::filesystem::current_path() / u8"-i $(x) & %PATH% 窓.MKV");
  EXPECT_TRUE(arguments_for(options("-i $(x) & %PATH% 窓.MKV")).ends_with("\n-n\nfile:" + file + "\n"));
  const std::string url = R"(srt://127.0.0.1:1?id=a "b\" \\"c\ d\)";
  EXPECT_TRUE(arguments_for(options(url)).ends_with("\n" + url + "\n"));
}

TEST_F(FfmpegStandIn, ReplacesAFileOnlyWhenAsked) {
  write_file(folder / "out.mkv", "precious");
  RecorderOptions chosen = options();
  EXPECT_TRUE(has(message_of([&] { return Recorder(canvas, chosen); }), "already exists"));
  chosen.overwrite = true;
  EXPECT_TRUE(has(arguments_for(chosen), "\n-y\n"));
}

TEST_F(FfmpegStandIn, RefusesWrongOptionsAtOnce) {
  for (const char* target : {"", "a.avi", "http://127.0.0.1/a.mkv", "rtsp://", "rtsp://u:p@/a", "a\n.mkv"}) {
    EXPECT_THROW(Recorder(canvas, {.target = target}), UsageError) << target;
  }
  for (const double seconds : {0.0, -1.0, 1e300, std::nan("")}) {
    EXPECT_THROW(Recorder(canvas, {.target = "a.mkv", .duration = seconds * 1s}), UsageError) << seconds;
  }
  EXPECT_THROW(Recorder(canvas, options("-")), UsageError);
  for (const char* encoder : {"ffv1", "libvpx-vp9", "libsvtav1"}) {
    EXPECT_THROW(Recorder(canvas, {.target = "srt://127.0.0.1:1", .encoder = encoder}), UsageError)
        << encoder;
  }
  EXPECT_THROW(Recorder(canvas, {.target = "a.mkv", .encoder = "qtrle"}), UsageError);
  EXPECT_TRUE(
      has(message_of([&] { return Recorder(canvas, options(to_utf8(folder / "no/a.mp4"))); }), "folder"));
}

TEST_F(FfmpegStandIn, SaysWhereToGetAMissingFfmpeg) {
  const ScopedVariable path("PATH", folder.path().string());
  EXPECT_TRUE(has(message_of([&] { return Recorder(canvas, options()); }), "ffmpeg is not on the PATH"));
}

// On POSIX, this would also die of a SIGPIPE that got through.
TEST_F(FfmpegStandIn, AnFfmpegThatDiesEndsAFileWithItsReason) {
  Recorder recorder(canvas, options());
  ASSERT_TRUE(comes_to_write(1));
  begin("refuse");
  ASSERT_TRUE(wait_until([&] { return recorder.stats().ended; }));
  EXPECT_TRUE(has(message_of([&] { recorder.finish(); }), "Refused"));
}

TEST_F(FfmpegStandIn, AStreamThatNeverWorkedFailsAndOneThatBrokeIsPublishedAgain) {
  const RecorderOptions chosen = options("rtsp://ann:hunter2@127.0.0.1:1/key4711");
  begin("refuse");
  Recorder refused(canvas, chosen);
  ASSERT_TRUE(wait_until([&] { return refused.stats().ended; }));
  const std::string message = message_of([&] { refused.finish(); });
  EXPECT_TRUE(has(message, "cannot publish to rtsp://127.0.0.1:1 (")) << message;

  end("refuse");
  Recorder recorder(canvas, chosen);
  ASSERT_TRUE(comes_to_write(2));
  begin("refuse");
  ASSERT_TRUE(log.comes_to_say("lost rtsp://127.0.0.1:1"));
  const std::size_t before = frames().size();
  end("refuse");
  ASSERT_TRUE(log.comes_to_say("publishing to rtsp://127.0.0.1:1 again"));
  recorder.finish();
  EXPECT_EQ(frames().at(before).slot, 0);
  for (const char* secret : {"ann:", "hunter2", "key4711"}) EXPECT_FALSE(has(message + log.text(), secret));
}

TEST_F(FfmpegStandIn, AStuckStreamDoesNotHoldUpTheEnd) {
  begin("stall");
  Recorder recorder(canvas, options("rtmp://127.0.0.1:1/a"));
  ASSERT_TRUE(comes_to_write(1));
  recorder.finish();
  EXPECT_FALSE(has(log.text(), "stuck")) << "it waited for the watchdog";
  EXPECT_TRUE(has(log.text(), "did not take the end of the stream")) << log.text();
}

TEST(Destination, NoPartOfAUrlButItsHostIsEverShown) {
  for (const std::string url :
       {"rtsp://me:SECRET@host/a", "rtmp://host/live/SECRET", "srt://host:9?passphrase=SECRET&mode=caller",
        "srt://host:9?streamid=publish:a:me:SECRET", "rtsp://me:SECRET/x@host/a", "rtsp://me:x@SECRET@host/a",
        "srt://host:9?passphrase=x@SECRET", "RTMPS://host/a?pass=%53ECRET", "rtsp://me:x SECRET@host/a"}) {
    const Destination destination(url);
    for (const std::string& line :
         {destination.name(), destination.redact("cannot open " + url + ": refused"),
          destination.redact("the server said: key 'SECRET' is wrong")}) {
      EXPECT_FALSE(has(line, "ECRET")) << url << " gave " << line;
    }
  }
  EXPECT_EQ(Destination("rtsp://me:x@[::1]:8554/a").name(), "rtsp://[::1]:8554");
  EXPECT_EQ(Destination("rtsp://host/a").redact("bad path /a"), "bad path /***");
  EXPECT_FALSE(has(message_of([] { return Destination("rtsp:/me:SECRET@host/a"); }), "SECRET"));
}

TEST(Destination, AnRtmpsServerIsToldItsOwnUrlAndNotTheTunnels) {
  for (const auto& [path, application] : {std::pair{"/live/key", "/live"},
                                          {"/live/one/key", "/live/one"},
                                          {"/live/mp4:a/b", "/live"},
                                          {"/a?pass=b", "/a?pass=b"}}) {
    const auto arguments = Destination(std::string("rtmps://me:x@host") + path).ffmpeg_arguments(false, 7);
    EXPECT_EQ(std::vector(arguments.end() - 3, arguments.end()),
              (std::vector<std::string>{"-rtmp_tcurl", std::string("rtmps://host") + application,
                                        std::string("rtmp://me:x@127.0.0.1:7") + path}));
  }
}

}  // namespace
}  // namespace framewire::test
