// A program that uses what release 0.2.0 added to the C++ API. It must compile and pass unchanged.
#include <gtest/gtest.h>

#include <array>
#include <framewire/framewire.hpp>
#include <type_traits>

namespace {

using namespace framewire;
using namespace std::chrono_literals;

static_assert(static_cast<int>(ErrorCode::kDisplaySilent) == 16);
static_assert(kSoundRateHz == 48000 && sizeof(SoundSample) == 4 && kMaxClipboardBytes >= 262144);
static_assert(std::is_invocable_r_v<std::vector<FoundServer>, decltype(find_servers),
                                    std::chrono::milliseconds, std::stop_token>);
static_assert(std::is_invocable_r_v<StoredCredentials, decltype(stored_credentials)>);
static_assert(std::is_invocable_r_v<StoredCredentials, decltype(renew_credentials)>);

TEST(Api020, PlainFunctions) {
  const std::array<std::uint8_t, 4> bgra{1, 2, 3, 0};
  std::array<std::uint8_t, 3> rgb{};
  convert_pixels(bgra.data(), 4, PixelLayout::kBgra, rgb.data(), 3, PixelLayout::kRgb, {1, 1});
  EXPECT_EQ(rgb, (std::array<std::uint8_t, 3>{3, 2, 1}));
  EXPECT_EQ(grouped_fingerprint("0123abcd"), "0123 abcd");
  EXPECT_EQ(list_sound_devices("demo").at(0).kind, SoundDeviceInfo::Kind::kOutput);
  const RecorderOptions too_slow{
      .target = "a.mkv", .bits_per_second = 1, .constant_rate = true, .waits_for_server = false};
  EXPECT_THROW(Recorder(Canvas(), too_slow), UsageError);
}

TEST(Api020, SoundOfACanvas) {
  Canvas canvas(CanvasOptions{.fps = 30, .sound = true});
  EXPECT_EQ(canvas.sound_status(), (SoundStatus{.offered = true, .problem = ""}));
  SoundReader reader(canvas, {.keep_to_clock = false});
  const std::vector<SoundSample> samples(480, {.left = 1, .right = -1});
  canvas.push_sound(samples, std::chrono::steady_clock::now());
  EXPECT_EQ(reader.next(30s).value().samples, samples);
}

TEST(Api020, ServingAndControlling) {
  const Capture capture({.backend = "demo", .prioritise_process = false, .gpu = GpuUse::kOff, .sound = ""});
  const Server server(capture, {.listen = "127.0.0.1:0",
                                .web_port = {},
                                .insecure = true,
                                .announced_name = std::nullopt,
                                .control = false,
                                .one_time_passwords = false,
                                .before_viewer = [] {}});
  EXPECT_EQ(server.certificate().key_pin + server.control_password() + server.announced_name(), "");

  Receiver receiver({.address = server.info().address,
                     .insecure = true,
                     .max_fps = 30,
                     .rests_unwatched = true,
                     .recalls_password = false,
                     .remembers_password = false});
  receiver.set_resting(false);
  EXPECT_TRUE(SoundReader(receiver).next_unless_stopped(30s, {}));
  EXPECT_TRUE(FrameReader(receiver).next(30s));
  EXPECT_FALSE(capture.target().empty());
  EXPECT_FALSE(capture.gpu_stats().in_use);

  Controller controller(receiver, [] {});
  EXPECT_EQ(controller.status(), (ControlStatus{.offered = false, .clipboard = false}));
  controller.set_key({.scan_code = 0x1e, .keysym = 'a'}, true);
  controller.move_pointer({1, 1});
  controller.set_button(MouseButton::kLeft, true);
  controller.scroll({0, 1});
  controller.release_all();
  controller.set_clipboard("text");
  EXPECT_EQ(controller.take_clipboard(), std::nullopt);
}

}  // namespace
