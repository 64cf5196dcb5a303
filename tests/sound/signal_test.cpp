#include "sound/mixer.hpp"
#include "sound/playout_buffer.hpp"
#include "sound/signals.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr TimePoint kStart = TimePoint{} + 100h;
constexpr Mixer::Timing kTiming{.patience = 80ms, .lag = 20ms};

void take_all(Mixer& mixer, TimePoint now, Samples& all) {
  const TimePoint limit = mixer.complete_until(now);
  for (SoundBlock block = mixer.take(limit); !block.samples.empty(); block = mixer.take(limit)) {
    ASSERT_EQ(block.time, kStart + to_duration(length_of(all)));
    append(all, block.samples);
  }
}

TEST(Mixer, DriftAndJitterMakeNoClick) {
  for (const int ppm : {-2000, 0, 2000}) {
    Mixer mixer(1, kTiming, kStart);
    Random random(3);
    Samples all;
    TimePoint time;
    for (int period = 0; period < 1000; ++period) {
      time = kStart + period * (10ms + ppm * 10ns);
      const Duration jitter = random.between(0, 3000) * 1us;
      mixer.add(0, chord(period * kSoundPeriod, kSoundPeriod), time + jitter, time + 13ms);
      take_all(mixer, time + 13ms, all);
    }
    EXPECT_TRUE(is_chord(without_first(all, 20ms))) << ppm;
    EXPECT_NEAR(to_ms(kStart + to_duration(length_of(all)) - (time + 10ms)), 0, 11) << ppm;
  }
}

TEST(Mixer, FillsAPauseAndResumesOnTime) {
  Mixer mixer(1, kTiming, kStart);
  Samples all;
  for (int period = 0; period < 100; ++period) {
    const TimePoint time = kStart + period * 10ms;
    if (period < 10 || period >= 19) mixer.add(0, chord({}, kSoundPeriod), time, time + 10ms);
    take_all(mixer, time + 10ms, all);
  }
  EXPECT_TRUE(is_silence(first_of(without_first(all, 101ms), 88ms)));
  EXPECT_FALSE(is_silence(first_of(without_first(all, 190ms), 1ms)));
}

TEST(Mixer, WaitsForTheLaterInputAndClipsTheSum) {
  Mixer mixer(2, kTiming, kStart);
  mixer.add(0, Samples(2400, {30000, 100}), kStart, kStart + 50ms);
  mixer.add(1, Samples(960, {30000, -300}), kStart, kStart + 50ms);
  Samples all;
  take_all(mixer, kStart + 50ms, all);
  EXPECT_NEAR(static_cast<double>(all.size()), 960, 40);
  EXPECT_EQ(all.at(480).left, 32767);
  EXPECT_NEAR(all.at(480).right, -200, 2);
}

// Pulls a period for each step, after pushing all that has arrived by then.
struct Playback {
  void run(int steps, const std::function<bool(int)>& is_held_up, int ppm = 0) {
    for (int step = 0; step < steps; ++step) {
      due += 480 * (1 + ppm * 1e-6);
      for (; !is_held_up(step) && static_cast<double>((sent + kSoundPeriod).count()) <= due;
           sent += kSoundPeriod) {
        buffer.push(chord(sent, kSoundPeriod));
      }
      Samples pulled(480);
      buffer.pull(pulled);
      append(played, pulled);
    }
  }

  PlayoutBuffer buffer;
  SoundDuration sent{};
  double due = 0;
  Samples played;
};

TEST(PlayoutBuffer, PlaysThroughDriftAndJitterWithoutAClick) {
  for (const int ppm : {-200, 200}) {
    Playback playback;
    playback.run(
        1500, [](int step) { return step % 17 == 16; }, ppm);
    EXPECT_TRUE(is_chord(without_first(playback.played, 1s))) << ppm;
    EXPECT_LT(playback.buffer.level(), 40ms);
  }
}

TEST(PlayoutBuffer, FadesAroundAStallAndThenCatchesUp) {
  Playback playback;
  playback.run(800, [](int step) { return step >= 100 && step < 150; });
  EXPECT_EQ(playback.buffer.underruns(), 1);
  EXPECT_LT(playback.buffer.level(), 40ms);
  EXPECT_LT(worst_click(playback.played, &SoundSample::left, kLeftHz), 200);
  EXPECT_TRUE(is_chord(without_first(playback.played, 7s)));
}

TEST(PlayoutBuffer, HoldsLittleForADeviceThatTakesNothing) {
  PlayoutBuffer buffer;
  for (int second = 0; second < 8; ++second) buffer.push(Samples(kSoundRateHz));
  EXPECT_LE(buffer.level(), 3s);
}

}  // namespace
}  // namespace framewire::test
