#include "sound/limiter.hpp"

#include <algorithm>
#include <cmath>

namespace framewire {
namespace {

constexpr double kFullScale = 32768;
// The ceiling is 1 dB below full scale, since resampling and lossy coding overshoot.
constexpr double kCeiling = 29200;
// A gain that followed each wave or each beat would itself distort. So the gain is held while peaks reach
// this level.
constexpr double kNearCeiling = 0.8 * kCeiling;
constexpr SoundDuration kHold = 1s;
constexpr double kReleasePerS = 0.25;

double level_of(WideSample sample) { return std::max(std::abs(sample.left), std::abs(sample.right)); }

}  // namespace

Samples Limiter::limit(std::span<const WideSample> block) {
  double peak = 0;
  for (const WideSample sample : block) peak = std::max(peak, level_of(sample));
  const SoundDuration length(std::ssize(block));

  const double start_gain = gain_;
  std::size_t ramp_samples = block.size();
  const double allowed_gain = peak > kFullScale ? kCeiling / peak : 1;
  if (allowed_gain < gain_) {
    // The gain ramps down, and has arrived by the first sample that would be too loud.
    const auto is_too_loud = [&](WideSample sample) { return level_of(sample) * start_gain > kCeiling; };
    ramp_samples = static_cast<std::size_t>(std::ranges::find_if(block, is_too_loud) - block.begin());
    gain_ = allowed_gain;
  }
  if (peak > kFullScale && peak * gain_ > kNearCeiling) {
    hold_left_ = kHold;
  } else if (hold_left_ > SoundDuration{}) {
    hold_left_ -= length;
  } else {
    gain_ = std::min(gain_ + kReleasePerS * to_seconds(to_duration(length)), allowed_gain);
  }

  Samples limited(block.size());
  for (std::size_t index = 0; index < block.size(); ++index) {
    const double done =
        index < ramp_samples ? static_cast<double>(index) / static_cast<double>(ramp_samples) : 1;
    const double gain = std::lerp(start_gain, gain_, done);
    limited[index] = {to_level(block[index].left * gain), to_level(block[index].right * gain)};
  }
  return limited;
}

}  // namespace framewire
