// A program that follows the manual of release 0.6.0. It must compile and pass unchanged.
#include <gtest/gtest.h>

#include <array>
#include <atomic>
#include <framewire/framewire.hpp>
#include <future>
#include <type_traits>

namespace {

using namespace framewire;
using namespace std::chrono_literals;

template <typename... Codes>
constexpr bool count_up_from(int number, Codes... codes) {
  return ((static_cast<int>(codes) == number++) && ...);
}

using enum ErrorCode;
static_assert(count_up_from(0, kNone, kOther, kCancelled, kBadOption, kTimedOut));
static_assert(count_up_from(60, kNoControl, kInputRefused));
static_assert(count_up_from(10, kNoTarget, kNoBackend, kScreenLocked, kTargetHidden, kShareEnded, kFeedClosed,
                            kDisplaySilent, kUnknownProgram));
static_assert(count_up_from(20, kCannotListen, kCannotListenForWeb, kNeedsListenAddress));
static_assert(count_up_from(30, kUnreachable, kConnectionLost, kServerSilent, kProtocolBroken, kTryLater,
                            kUntrustedServer, kCertificateChanged, kPasswordNeeded, kWrongPassword,
                            kServerIsInsecure, kServerIsSecure));
static_assert(count_up_from(50, kFileExists, kEncoderFailed, kNoNdiRuntime));

static_assert(std::is_base_of_v<std::runtime_error, Error> && std::is_base_of_v<Error, UsageError>);
static_assert(std::is_same_v<FeedStatus, Status> && std::is_same_v<CursorImage, CursorShape>);
static_assert(kSoundRateHz == 48000 && sizeof(SoundSample) == 4);

// These need a network or programs of others, so they are only compiled.
static_assert(requires(const Feed& feed, Recorder& recorder, const NdiSender& sender, std::stop_token stop) {
  find_servers().at(0).address;
  Recorder(feed, {.target = "a.mkv", .encoder = "ffv1", .bits_per_second = 1, .constant_rate = true}, stop);
  recorder.finish();
  recorder.finish_unless_stopped(stop);
  recorder.stats().frames_written;
  NdiSender(feed, {.name = "a", .constant_rate = true, .sound = false});
  sender.source_name();
  sender.stats().receivers;
  Capture({.window = "a", .microphone = "", .control = true, .clipboard = true, .sound_of = "a"});
  Capture({.show_lock_screen = true, .waits_for_window = true});
  Server(feed, {.password = "a", .announced_name = "a", .control = true}).announced_name();
  Receiver({.fingerprint = "a", .password = std::function<std::string()>()});
});

constexpr Size kSize{64, 48};

TEST(ReleasedApi, Capturing) {
  const std::stop_source never;
  EXPECT_FALSE(list_targets("demo").monitors.empty());
  EXPECT_FALSE(list_targets_unless_stopped("demo", never.get_token()).monitors.empty());
  EXPECT_EQ(list_sound_devices("demo").at(0).kind, SoundDeviceInfo::Kind::kOutput);

  const Capture capture({.backend = "demo",
                         .monitor = "1",
                         .region = Rect{0, 0, 128, 96},
                         .size = kSize,
                         .max_fps = 30,
                         .cursor = CursorMode::kSeparate,
                         .log = [](LogLevel, std::string_view) {},
                         .prioritise_process = false,
                         .gpu = GpuUse::kOff},
                        never.get_token());
  FrameReader reader(capture, {.moves = true});
  const Frame frame = reader.next(30s).value();
  EXPECT_TRUE(frame.size == kSize && frame.pixels && frame.stride_bytes >= 256 && frame.moves.empty());
  EXPECT_EQ(frame.dirty, (std::vector{Rect{0, 0, 64, 48}}));
  EXPECT_LE(frame.time, std::chrono::steady_clock::now());
  EXPECT_GT(capture.stats().frames, frame.skipped);
  EXPECT_EQ(capture.fps(), 30);
  EXPECT_FALSE(capture.target().empty());
  EXPECT_FALSE(capture.gpu_stats().in_use);
  EXPECT_THROW(Capture({.backend = "demo", .monitor = "9"}), UsageError);
}

TEST(ReleasedApi, DrawingAndTheEnd) {
  std::optional<Canvas> canvas(CanvasOptions{.fps = 30, .sound = true});
  EXPECT_TRUE(canvas->sound_status().offered);
  SoundReader sound(*canvas, {.keep_to_clock = false});
  const std::vector<SoundSample> samples(480, {.left = 1, .right = -1});
  canvas->push_sound(samples);
  EXPECT_EQ(sound.next(30s).value().samples, samples);

  FrameReader frames(*canvas, {}, [] {});
  const std::uint32_t pixel = 0x030201;
  canvas->push(&pixel, 4, {1, 1});
  std::array<std::uint8_t, 3> rgb{};
  convert_pixels(frames.next_unless_stopped(30s, {}).value().pixels.get(), 4, PixelLayout::kBgra, rgb.data(),
                 3, PixelLayout::kRgb, {1, 1});
  EXPECT_EQ(rgb, (std::array<std::uint8_t, 3>{3, 2, 1}));

  canvas.reset();
  try {
    frames.next(30s);
    FAIL() << "the feed has ended";
  } catch (const Error& error) {
    EXPECT_EQ(error.code(), kFeedClosed);
  }
}

TEST(ReleasedApi, ServingAndReceiving) {
  const Capture capture({.backend = "demo", .size = kSize, .sound = ""});
  const Server server(capture, {.listen = "127.0.0.1:0", .web_port = {}, .insecure = true});
  const ServerInfo info = server.info();
  EXPECT_EQ(info.web_url + info.fingerprint + info.password, "");

  Receiver receiver({.address = info.address, .insecure = true}, std::stop_token());
  receiver.set_resting(false);
  std::promise<void> running;
  std::atomic<bool> is_told = false;
  const StatusListener status_listener(receiver, [&](const FeedStatus& status) {
    if (status.state == FeedStatus::State::kRunning && status.code == kNone && !is_told.exchange(true))
      running.set_value();
  });
  EXPECT_EQ(running.get_future().wait_for(30s), std::future_status::ready);
  EXPECT_TRUE(SoundReader(receiver).next_unless_stopped(30s, {}));

  std::promise<Size> size;
  std::atomic<bool> has_frame = false;
  const FrameListener frame_listener(
      receiver,
      [&](const Frame& frame) {
        if (!has_frame.exchange(true)) size.set_value(frame.size);
      },
      [](const Status&) {});
  EXPECT_EQ(size.get_future().get(), kSize);
  EXPECT_EQ(server.stats().viewers, 1);

  Controller controller(receiver);
  EXPECT_FALSE(controller.status().offered);
  controller.set_key({.scan_code = 0x1e, .keysym = 'a'}, true);
  controller.move_pointer({1, 1});
  controller.set_button(MouseButton::kLeft, true);
  controller.scroll({0, 1});
  controller.release_all();
  controller.set_clipboard("text");
  controller.offer_clipboard("text", std::chrono::steady_clock::now());
  EXPECT_EQ(controller.take_clipboard(), std::nullopt);
}

TEST(ReleasedApi, AProgramLooksAndActs) {
  Canvas canvas;
  const std::array<std::uint32_t, 4> pixels{};
  canvas.push(pixels.data(), 8, {2, 2});
  Observer observer(canvas);
  EXPECT_EQ(observer.settled({.quiet = 1ms, .timeout = 30s}).size, observer.latest().size);
  EXPECT_EQ(encode_png(observer.latest()).at(1), 'P');
  Actor actor(canvas);
  EXPECT_THROW(actor.press("ctrl+no such key"), UsageError);
  EXPECT_THROW(actor.click({1, 1}, MouseButton::kRight, 2), Error);
}

}  // namespace
