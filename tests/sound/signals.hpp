#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>

#include "sound/samples.hpp"
#include "support/environment.hpp"

// A chord with a pitch of its own on each side, and ways to check it.
namespace framewire::test {

inline constexpr int kLeftHz = 500;
inline constexpr int kRightHz = 1200;
inline constexpr int kLoud = 1000;

inline double angle_per_sample(int hz) { return 2 * std::numbers::pi * hz / kSoundRateHz; }

inline Samples chord(SoundDuration start, SoundDuration length) {
  Samples samples;
  for (std::int64_t index = start.count(); index < (start + length).count(); ++index) {
    const auto level = [&](int hz) {
      return static_cast<std::int16_t>(8000 * std::sin(angle_per_sample(hz) * static_cast<double>(index)));
    };
    samples.push_back({level(kLeftHz), level(kRightHz)});
  }
  return samples;
}

// The same on both sides.
inline Samples tone_of(int hz, SoundDuration length, double level = 8000) {
  Samples samples;
  for (std::int64_t index = 0; index < length.count(); ++index) {
    const std::int16_t side = to_level(level * std::sin(angle_per_sample(hz) * static_cast<double>(index)));
    samples.push_back({side, side});
  }
  return samples;
}

// The peak of the part that has this pitch: the mean of each hundredth of a second, so that a pitch that
// drift has moved a little, or that a gap has shifted, still counts in full. `hz` is a multiple of 100.
inline double level_at(SampleSpan samples, int hz, std::int16_t SoundSample::*side = &SoundSample::left) {
  const auto period = static_cast<std::size_t>(kSoundPeriod.count());
  const std::size_t periods = samples.size() / period;
  double total = 0;
  for (std::size_t start = 0; start < periods * period; start += period) {
    std::complex<double> sum;
    for (std::size_t index = 0; index < period; ++index) {
      sum += std::polar(2.0, angle_per_sample(hz) * static_cast<double>(index)) *
             static_cast<double>(samples[start + index].*side);
    }
    total += std::abs(sum);
  }
  return total / static_cast<double>(periods * period);
}

inline void append(Samples& all, SampleSpan more) { all.insert(all.end(), more.begin(), more.end()); }

inline bool is_loud(SoundSample sample) { return std::abs(sample.left) + std::abs(sample.right) > kLoud; }

// The furthest that a sample is from where the two before it say that a tone of this pitch goes on. One lost
// sample makes that hundreds.
inline double worst_click(SampleSpan samples, std::int16_t SoundSample::*side, int hz) {
  const double factor = 2 * std::cos(angle_per_sample(hz));
  double worst = 0;
  for (std::size_t index = 2; index < samples.size(); ++index) {
    const double expected = factor * samples[index - 1].*side - samples[index - 2].*side;
    worst = std::max(worst, std::abs(samples[index].*side - expected));
  }
  return worst;
}

// It has both pitches, on the right sides, and no click or gap.
inline testing::AssertionResult is_chord(SampleSpan samples) {
  constexpr double kRounding = 15;
  const double left = worst_click(samples, &SoundSample::left, kLeftHz);
  const double right = worst_click(samples, &SoundSample::right, kRightHz);
  const auto has = [&](std::int16_t SoundSample::*side) {
    return std::ranges::any_of(samples, [&](SoundSample sample) { return sample.*side > kLoud; });
  };
  return testing::AssertionResult(has(&SoundSample::left) && has(&SoundSample::right) && left < kRounding &&
                                  right < kRounding)
         << "the worst clicks are " << left << " and " << right;
}

// Reads `span` at a time until that passes the check, since a busy machine can cause a real gap. The
// blocks must follow each other throughout.
template <typename Check>
testing::AssertionResult comes_to_hear(SoundReader& reader, Check check, Duration span = 500ms) {
  std::optional<TimePoint> next_time;
  for (const TimePoint give_up = Clock::now() + kTimeout; Clock::now() < give_up;) {
    Samples heard;
    while (length_of(heard) < span) {
      const std::optional<SoundBlock> block = reader.next(30s);
      if (!block) return testing::AssertionFailure() << "nothing came";
      if (next_time && std::chrono::abs(block->time - *next_time) > 1us) {
        return testing::AssertionFailure()
               << "the time jumped by " << to_ms(block->time - *next_time) << " ms";
      }
      next_time = block->time + to_duration(length_of(block->samples));
      append(heard, block->samples);
    }
    if (check(heard)) return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it was never heard";
}

}  // namespace framewire::test
