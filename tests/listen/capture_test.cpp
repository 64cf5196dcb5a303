#include <algorithm>

#include "feed/hub.hpp"
#include "listen/device_choice.hpp"
#include "platform/demo/demo_sound.hpp"
#include "sound/signals.hpp"
#include "support/canvas.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

constexpr Rect kDemoLamp{1170, 164, 16, 16};

bool has_beep(SampleSpan samples) { return std::ranges::any_of(samples, is_loud); }

TEST(DemoSound, BeepsWhileItsLampIsLit) {
  const Capture capture({.backend = "demo", .region = kDemoLamp, .sound = ""});
  const auto is_in_beep = [](TimePoint time) {
    return (time + 5ms).time_since_epoch() % 1s < kDemoBeepLength + 10ms;
  };
  SoundReader sound(capture);
  ASSERT_TRUE(wait_until([&] {
    const SoundBlock block = sound.next(30s).value();
    const auto loud = std::ranges::find_if(block.samples, is_loud);
    return loud != block.samples.end() &&
           is_in_beep(block.time + to_duration(SoundDuration(loud - block.samples.begin())));
  }));
  FrameReader frames(capture);
  for (bool is_lit = false; !is_lit;) {
    const Frame frame = frames.next(30s).value();
    is_lit = frame.pixels.get()[2] > 200;
    EXPECT_TRUE(!is_lit || is_in_beep(frame.time));
  }
}

TEST(CapturedSound, IsUnbrokenSilenceWhileThePictureIsPaused) {
  const Capture capture({.backend = "demo", .region = kDemoLamp, .sound = "beep"});
  SoundReader reader(capture);
  ASSERT_TRUE(comes_to_hear(reader, has_beep));
  hub_of(capture)->set_status({Status::State::kPaused, "demo", "locked", ErrorCode::kScreenLocked});
  int silent_in_a_row = 0;
  EXPECT_TRUE(comes_to_hear(reader, [&](SampleSpan heard) {
    silent_in_a_row = is_silence(heard) ? silent_in_a_row + 1 : 0;
    return silent_in_a_row == 3;
  }));
}

TEST(CapturedSound, AMissingDefaultIsAStatusAndAWrongNameAnError) {
  const Capture capture({.backend = "demo", .microphone = ""});
  EXPECT_EQ(capture.sound_status(), (SoundStatus{true, "there is no default microphone"}));
  EXPECT_TRUE(FrameReader(capture).next(30s));
  EXPECT_TRUE(has(message_of<UsageError>([] { Capture({.backend = "demo", .sound = "hdmi"}); }),
                  "'Demo beep' (demo)"));
}

TEST(SoundDeviceChoice, TakesWhatPeopleTypeAndRefusesAGuess) {
  const std::vector<SoundDeviceInfo> devices{{SoundDeviceKind::kOutput, "a", "Kopfhörer (USB)"},
                                             {SoundDeviceKind::kOutput, "b", "Speakers", true},
                                             {SoundDeviceKind::kOutput, "c", "Speakers (USB)"},
                                             {SoundDeviceKind::kMicrophone, "d", "Webcam"}};
  const auto choose = [&](const char* text) {
    return choose_sound_device(devices, SoundDeviceKind::kOutput, text).id;
  };
  EXPECT_EQ(choose("") + choose("c") + choose("KOPFHÖRER") + choose("speakers"), "bcab");
  EXPECT_TRUE(has(message_of([&] { choose("usb"); }), "more than one"));
  EXPECT_EQ(code_of([&] { choose("webcam"); }), ErrorCode::kNoTarget);
}

TEST(SoundReader, KeepsTheNewestTwoSecondsAndThenTellsOfTheEnd) {
  std::optional<Canvas> canvas(std::in_place, CanvasOptions{.sound = true});
  SoundReader reader(*canvas);
  const TimePoint start = Clock::now() - 5s;
  canvas->push_sound(chord({}, 5s), start);
  canvas.reset();
  for (int block = 30; block < 50; ++block) EXPECT_EQ(reader.next(0ms).value().time, start + block * 100ms);
  EXPECT_EQ(code_of([&] { reader.next(30s); }), ErrorCode::kFeedClosed);
  EXPECT_THROW(Canvas().push_sound({}), UsageError);
}

}  // namespace
}  // namespace framewire::test
