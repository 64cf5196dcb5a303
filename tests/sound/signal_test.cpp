#include "sound/centerer.hpp"
#include "sound/mixer.hpp"
#include "sound/playout_buffer.hpp"
#include "sound/signals.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr TimePoint kStart = TimePoint{} + 100h;
constexpr Mixer::Timing kTiming{.timeout = 80ms, .lag = 20ms};

void take_all(Mixer& mixer, TimePoint now, Samples& all) {
  const TimePoint limit = mixer.complete_until(now);
  for (SoundBlock block = mixer.take(limit); !block.samples.empty(); block = mixer.take(limit)) {
    ASSERT_EQ(block.time, kStart + to_duration(length_of(all)));
    append(all, block.samples);
  }
}

TEST(Mixer, DriftAndJitterMakeNoClick) {
  for (const int ppm : {-2000, 0, 2000}) {
    Mixer mixer(kTiming, kStart);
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
  Mixer mixer(kTiming, kStart);
  Samples all;
  for (int period = 0; period < 100; ++period) {
    const TimePoint time = kStart + period * 10ms;
    if (period < 10 || period >= 19) mixer.add(0, chord({}, kSoundPeriod), time, time + 10ms);
    take_all(mixer, time + 10ms, all);
  }
  EXPECT_TRUE(is_silence(first_of(without_first(all, 101ms), 88ms)));
  EXPECT_FALSE(is_silence(first_of(without_first(all, 190ms), 1ms)));
}

TEST(Mixer, WaitsForTheLaterInputAndAddsThem) {
  Mixer mixer(kTiming, kStart);
  mixer.add(0, Samples(2400, {14000, 100}), kStart, kStart + 50ms);
  mixer.add(1, Samples(960, {12000, -300}), kStart, kStart + 50ms);
  Samples all;
  take_all(mixer, kStart + 50ms, all);
  EXPECT_NEAR(static_cast<double>(all.size()), 960, 40);
  EXPECT_NEAR(all.at(480).left, 26000, 20);
  EXPECT_NEAR(all.at(480).right, -200, 2);
}

TEST(Mixer, KeepsTheStartOfAnInputThatJoinsLateAndWaitsForNoneThatHasLeft) {
  Mixer mixer(kTiming, kStart);
  Samples all;
  mixer.add(0, Samples(4800), kStart, kStart + 100ms);
  take_all(mixer, kStart + 100ms, all);
  mixer.add_start(7, chord({}, 40ms), kStart + 60ms, kStart + 100ms);
  mixer.remove(7);
  mixer.add(0, Samples(4800), kStart + 100ms, kStart + 150ms);
  take_all(mixer, kStart + 150ms, all);
  EXPECT_GT(length_of(all), 190ms);
  EXPECT_NEAR(static_cast<double>(std::ranges::count_if(all, is_loud)),
              static_cast<double>(std::ranges::count_if(chord({}, 40ms), is_loud)), 50);
}

// Gives each input a period at a time, and returns the mix.
Samples mix_of(const std::vector<Samples>& inputs) {
  Mixer mixer(kTiming, kStart);
  Samples all;
  for (SoundDuration at{}; at < length_of(inputs[0]); at += kSoundPeriod) {
    const TimePoint time = kStart + to_duration(at);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      mixer.add(input, first_of(without_first(inputs[input], at), kSoundPeriod), time, time + 10ms);
    }
    take_all(mixer, time + 10ms, all);
  }
  return all;
}

// The share of the left side that is none of these pitches, by amplitude.
double distortion_of(SampleSpan samples, const std::vector<int>& pitches_hz) {
  double total = 0;
  double wanted = 0;
  for (const SoundSample sample : samples) total += 2.0 * sample.left * sample.left;
  total /= static_cast<double>(samples.size());
  for (const int hz : pitches_hz) wanted += std::pow(level_at(samples, hz), 2);
  return std::sqrt(std::abs(total - wanted) / total);
}

TEST(Mixer, LoudInputsAreTurnedDownAndNeverClipped) {
  for (std::uint32_t seed = 1; seed <= 8; ++seed) {
    Random random(seed);
    std::vector<int> pitches_hz;
    std::vector<Samples> inputs;
    for (int count = random.between(2, 5); count > 0; --count) {
      pitches_hz.push_back(100 * (5 * count - random.between(0, 4)));
      inputs.push_back(tone_of(pitches_hz.back(), 1s, random.between(20000, 32000)));
    }
    const Samples mix = mix_of(inputs);
    EXPECT_LT(distortion_of(first_of(without_first(mix, 100ms), 800ms), pitches_hz), 0.01) << seed;
    const int peak = std::ranges::max(mix, {}, &SoundSample::left).left;
    EXPECT_TRUE(peak > 22000 && peak < 32767) << seed << ": " << peak;
  }
}

TEST(Mixer, ComesBackToTheFullLevelWithoutAClick) {
  Samples shout = tone_of(kLeftHz, 200ms, 30000);
  shout.resize(std::size_t{5} * kSoundRateHz);
  const Samples mix = mix_of({tone_of(kLeftHz, 5s, 32000), shout});
  EXPECT_LT(worst_click(without_first(mix, 250ms), &SoundSample::left, kLeftHz), 15);
  EXPECT_NEAR(level_at(without_first(mix, 4500ms), kLeftHz), 32000, 50);
}

Samples centered(Samples samples) {
  Centerer centerer;
  const auto period = static_cast<std::size_t>(kSoundPeriod.count());
  for (std::size_t at = 0; at < samples.size(); at += period)
    centerer.center(std::span(samples).subspan(at, period));
  return samples;
}

TEST(Centerer, PutsAVoiceOnBothSidesFromItsFirstWord) {
  for (std::uint32_t seed = 1; seed <= 20; ++seed) {
    Random random(seed);
    const auto live = seed % 2 == 0 ? &SoundSample::left : &SoundSample::right;
    const auto unused = seed % 2 == 0 ? &SoundSample::right : &SoundSample::left;
    const int level = random.between(300, 30000);
    const int hiss = random.between(0, 10);
    const int offset = random.between(-200, 200);
    Samples input(static_cast<std::size_t>(random.between(0, 50) * kSoundPeriod.count()));
    const SoundDuration pause = length_of(input);
    append(input, tone_of(kLeftHz, 300ms, level));
    for (SoundSample& sample : input) {
      sample.*unused = to_level(sample.*live / 100.0 + offset + random.between(-hiss, hiss));
      sample.*live = to_level(sample.*live + random.between(-hiss, hiss));
    }
    const Samples output = centered(input);
    for (const auto side : {live, unused}) {
      EXPECT_NEAR(level_at(without_first(output, pause), kLeftHz, side), level, 0.05 * level) << seed;
    }
  }
}

TEST(Centerer, LeavesStereoAsItIs) {
  EXPECT_EQ(centered(chord({}, 1s)), chord({}, 1s));
  // The second side is plugged in later.
  Samples input = chord({}, 2s);
  for (SoundSample& sample : std::span(input).first(kSoundRateHz)) sample.right = 0;
  EXPECT_TRUE(std::ranges::equal(without_first(centered(input), 1200ms), without_first(input, 1200ms)));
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
