#include "sound/centerer.hpp"

#include <algorithm>

namespace framewire {
namespace {

// An unused input still has hiss and crosstalk, so a side counts as silent at 20 dB below the other. The side
// counts as audible again at 14 dB, so that a level in between does not switch to and fro.
constexpr double kSilentPowerRatio = 100;
constexpr double kAudiblePowerRatio = 25;
// The power is averaged over a longer time than the pauses of speech.
constexpr double kPowerSmoothingS = 2;
constexpr SoundDuration kCrossfeedFade = 5ms;

// The mean power of one side, without the constant offset that some converters add.
double power_of(SampleSpan block, std::int16_t SoundSample::*side) {
  double sum = 0;
  double squares = 0;
  for (const SoundSample sample : block) {
    const double level = sample.*side;
    sum += level;
    squares += level * level;
  }
  const auto count = static_cast<double>(block.size());
  return std::max(squares / count - (sum / count) * (sum / count), 0.0);
}

}  // namespace

void Centerer::center(std::span<SoundSample> block) {
  if (block.empty()) return;
  listen_to(block);
  constexpr double kStep = 1.0 / kCrossfeedFade.count();
  const double wanted = is_one_sided_ ? 1 : 0;
  double crossfeed = crossfeed_.value_or(wanted);
  for (SoundSample& sample : block) {
    crossfeed += std::clamp(wanted - crossfeed, -kStep, kStep);
    sample = {to_level(sample.left + crossfeed * sample.right),
              to_level(sample.right + crossfeed * sample.left)};
  }
  crossfeed_ = crossfeed;
}

void Centerer::listen_to(SampleSpan block) {
  const double weight = std::min(to_seconds(to_duration(length_of(block))) / kPowerSmoothingS, 1.0);
  left_power_ += (power_of(block, &SoundSample::left) - left_power_) * weight;
  right_power_ += (power_of(block, &SoundSample::right) - right_power_) * weight;
  const auto [weaker, stronger] = std::minmax(left_power_, right_power_);
  is_one_sided_ = stronger > weaker * (is_one_sided_ ? kAudiblePowerRatio : kSilentPowerRatio);
}

}  // namespace framewire
