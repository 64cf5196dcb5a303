// Capturing from real sound servers.
#include <algorithm>

#include "app/program.hpp"
#include "framewire/capture.hpp"
#include "platform/linux/pulse/sound_server.hpp"
#include "sound/signals.hpp"

namespace framewire::test {
namespace {

class RealSoundServer : public testing::TestWithParam<const char*> {
 protected:
  RealSoundServer() { server.prevent_dropouts(); }

  static bool is_recorded_from() {
    return has(SoundServer::control({"list", "source-outputs"}), "screen sharing");
  }

  static bool is_played_to() { return has(SoundServer::control({"list", "sink-inputs"}), "pacat"); }

  Samples only(std::int16_t SoundSample::*side) const {
    Samples samples(tone.size());
    for (std::size_t index = 0; index < tone.size(); ++index) samples[index].*side = tone[index].*side;
    return samples;
  }

  Screen screen{{64, 64}};
  ScopedVariable display{"DISPLAY", screen.server().display()};
  SoundServer server{GetParam()};
  const Samples tone = chord({}, 1s);
};

INSTANTIATE_TEST_SUITE_P(Both, RealSoundServer, testing::Values("pulseaudio", "pipewire"),
                         [](const auto& each) { return each.param; });

TEST_P(RealSoundServer, FollowsTheDefaultToSurroundAndOutlivesARestart) {
  const Capture capture({.backend = "x11", .sound = ""});
  EXPECT_FALSE(is_recorded_from());
  std::optional<SoundReader> reader(capture);
  auto player = server.play(tone, "speakers");
  ASSERT_TRUE(comes_to_hear(*reader, is_chord));
  EXPECT_TRUE(is_recorded_from());

  player.reset();
  ASSERT_TRUE(comes_to_hear(*reader, is_silence));
  // One pitch only, since a mix of six channels may put some of each side on the other.
  player = server.play(only(&SoundSample::left), "headphones");
  // PipeWire does not tell its clients of a new default while another client is connecting.
  ASSERT_TRUE(wait_until(is_played_to));
  SoundServer::control({"set-default-sink", "headphones"});
  EXPECT_TRUE(comes_to_hear(*reader, [](SampleSpan heard) {
    return std::ranges::any_of(heard, is_loud) && worst_click(heard, &SoundSample::left, kLeftHz) < 15;
  }));
  EXPECT_EQ(SoundServer::control({"get-default-sink"}), "headphones\n");

  server.stop();
  EXPECT_TRUE(comes_to_hear(*reader, is_silence));
  EXPECT_NE(capture.sound_status().problem, "");
  EXPECT_TRUE(FrameReader(capture).next(30s));
  server.start();
  server.prevent_dropouts();
  player = server.play(tone, "speakers");
  EXPECT_TRUE(comes_to_hear(*reader, is_chord));
  EXPECT_EQ(capture.sound_status().problem, "");

  reader.reset();
  EXPECT_TRUE(wait_until([] { return !is_recorded_from(); }));
}

TEST_P(RealSoundServer, MixesALoudOneSidedMicrophoneInAndNamesItsMute) {
  SoundServer::control({"load-module", "module-null-sink", "sink_name=room", "rate=48000", "norewinds=1"});
  SoundServer::control({"load-module", "module-remap-source", "master=room.monitor", "source_name=mic"});
  ASSERT_TRUE(wait_until([] { return list_sound_devices().size() == 4; }));
  Samples left_only = tone_of(kRightHz, 1s, 24000);
  for (SoundSample& sample : left_only) sample.right = 0;
  const auto game = server.play(tone_of(kLeftHz, 1s, 24000), "speakers");
  const auto voice = server.play(left_only, "room");
  const Capture capture({.backend = "x11", .sound = "speakers", .microphone = "mic"});
  SoundReader reader(capture);
  EXPECT_TRUE(comes_to_hear(reader, [](SampleSpan heard) {
    const auto is_mixed_on = [&](std::int16_t SoundSample::*side) {
      const auto is_clipped = [&](SoundSample sample) { return std::abs(sample.*side) > 32000; };
      return level_at(heard, kLeftHz, side) > 12000 && level_at(heard, kRightHz, side) > 12000 &&
             std::ranges::none_of(heard, is_clipped);
    };
    return is_mixed_on(&SoundSample::left) && is_mixed_on(&SoundSample::right);
  }));

  SoundServer::control({"set-source-mute", "mic", "1"});
  EXPECT_TRUE(wait_until([&] { return has(capture.sound_status().problem, "is muted"); }));
  SoundServer::control({"set-source-mute", "mic", "0"});
  EXPECT_TRUE(wait_until([&] { return capture.sound_status().problem.empty(); }));
}

TEST_P(RealSoundServer, AnOutputHasItsFullLevelWhateverItsVolumeAndMute) {
  const auto elsewhere = server.play(tone_of(3000, 1s), "headphones");
  const Capture capture({.backend = "x11", .sound = "speakers"});
  SoundReader reader(capture);
  const auto steady = server.play(tone_of(kLeftHz, 1s, 12000), "speakers");
  // A new pitch for each setting shows that what is heard was played under that setting.
  int hz = 1000;
  for (const auto& [volume, mute] :
       {std::pair{"30%", "0"}, {"100%", "1"}, {"100%", "0"}, {"0%", "0"}, {"150%", "0"}}) {
    SoundServer::control({"set-sink-volume", "speakers", volume});
    SoundServer::control({"set-sink-mute", "speakers", mute});
    const auto newcomer = server.play(tone_of(hz += 300, 1s, 6000), "speakers");
    const auto is_all_there = [&](SampleSpan heard) {
      return std::abs(level_at(heard, kLeftHz) - 12000) < 300 && std::abs(level_at(heard, hz) - 6000) < 300 &&
             level_at(heard, 3000) < 100;
    };
    ASSERT_TRUE(comes_to_hear(reader, is_all_there)) << volume << ", mute " << mute;
    EXPECT_EQ(capture.sound_status().problem, "");
  }
}

// PulseAudio's own mix of these is clipped already, for the speakers too.
TEST(RealPipeWire, AnOutputThatIsBeyondFullScaleIsNotClipped) {
  Screen screen({64, 64});
  const ScopedVariable display("DISPLAY", screen.server().display());
  SoundServer server("pipewire");
  server.prevent_dropouts();
  const auto game = server.play(tone_of(kLeftHz, 1s, 24000), "speakers");
  const auto music = server.play(tone_of(kRightHz, 1s, 24000), "speakers");
  const Capture capture({.backend = "x11", .sound = "speakers"});
  SoundReader reader(capture);
  EXPECT_TRUE(comes_to_hear(reader, [](SampleSpan heard) {
    return level_at(heard, kLeftHz) > 12000 && level_at(heard, kRightHz) > 12000 &&
           std::ranges::max(heard, {}, &SoundSample::left).left < 32000;
  }));
}

TEST_P(RealSoundServer, TheProgramListsAndTriesTheDevices) {
  const User user;
  EXPECT_TRUE(has(user.run({"list"}, &screen).out, "      headphones\n"));
  EXPECT_TRUE(fails(user.run({"serve", "--sound=hdmi"}, &screen), 2, "(headphones)"));
  const auto player = server.play(tone, "speakers");
  SoundServer::control({"set-sink-mute", "headphones", "1"});
  const auto trials = last_json(user.run({"doctor", "--json", "--backend", "x11"}, &screen).out)["sound"];
  ASSERT_EQ(trials.size(), 2) << trials;
  EXPECT_NEAR(trials[0]["peak_dbfs"].get<double>(), -12.2, 0.5) << trials;
  EXPECT_TRUE(trials[1]["works"]) << trials;
}

}  // namespace
}  // namespace framewire::test
