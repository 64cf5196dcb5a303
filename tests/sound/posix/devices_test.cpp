// Capturing from real sound servers.
#include <algorithm>

#include "app/program.hpp"
#include "framewire/capture.hpp"
#include "sound/posix/sound_server.hpp"
#include "sound/signals.hpp"

namespace framewire::test {
namespace {

class RealSoundServer : public testing::TestWithParam<const char*> {
 protected:
  RealSoundServer() { prevent_dropouts(); }

  // PipeWire drops what a late client owes it, and without real-time priority short periods are often missed.
  static void prevent_dropouts() {
    if (std::string_view(GetParam()) != "pipewire") return;
    EXPECT_EQ(run({"pw-metadata", "-n", "settings", "0", "clock.force-quantum", "2048"}).exit_code, 0);
  }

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
  prevent_dropouts();
  player = server.play(tone, "speakers");
  EXPECT_TRUE(comes_to_hear(*reader, is_chord));
  EXPECT_EQ(capture.sound_status().problem, "");

  reader.reset();
  EXPECT_TRUE(wait_until([] { return !is_recorded_from(); }));
}

TEST_P(RealSoundServer, MixesAMicrophoneIn) {
  SoundServer::control({"load-module", "module-null-sink", "sink_name=room", "rate=48000", "norewinds=1"});
  SoundServer::control({"load-module", "module-remap-source", "master=room.monitor", "source_name=mic"});
  ASSERT_TRUE(wait_until([] { return list_sound_devices().size() == 4; }));
  const auto game = server.play(only(&SoundSample::left), "speakers");
  const auto voice = server.play(only(&SoundSample::right), "room");
  const Capture capture({.backend = "x11", .sound = "speakers", .microphone = "mic"});
  SoundReader reader(capture);
  EXPECT_TRUE(comes_to_hear(reader, is_chord));
}

TEST_P(RealSoundServer, TheProgramListsAndTriesTheDevices) {
  const User user;
  EXPECT_TRUE(has(user.run({"list"}, &screen).out, "      headphones\n"));
  EXPECT_TRUE(fails(user.run({"serve", "--sound=hdmi"}, &screen), 2, "(headphones)"));
  const auto player = server.play(tone, "speakers");
  const auto trials = last_json(user.run({"doctor", "--json", "--backend", "x11"}, &screen).out)["sound"];
  ASSERT_EQ(trials.size(), 2) << trials;
  EXPECT_NEAR(trials[0]["peak_dbfs"].get<double>(), -12.2, 0.5) << trials;
  EXPECT_TRUE(trials[1]["works"]) << trials;
}

}  // namespace
}  // namespace framewire::test
