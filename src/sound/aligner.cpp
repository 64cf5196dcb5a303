#include "sound/aligner.hpp"

namespace framewire {
namespace {

// A larger error is a break in the sound, and not jitter or drift.
constexpr Duration kLargestError = 100ms;

}  // namespace

Aligner::Aligned Aligner::align(SampleSpan samples, TimePoint time) {
  Duration error = resampler_ ? time - to_time_point(end_ + resampler_->delay()) : Duration{};
  if (!resampler_ || std::chrono::abs(error) > kLargestError) {
    resampler_.emplace();
    control_ = {};
    end_ = to_sound_time(time);
    error = {};
  }
  resampler_->set_stretch(control_.stretch_for(error, to_duration(length_of(samples))));
  output_.clear();
  resampler_->resample(samples, output_);
  const SoundTime start = end_;
  end_ += length_of(output_);
  return {output_, start};
}

}  // namespace framewire
