#include "sound/playout_buffer.hpp"

#include <algorithm>

namespace framewire {
namespace {

// The buffer grows this full only if the device has stopped taking sound, and is then cut back.
constexpr SoundDuration kHighestLevel = 3s;
// A larger surplus is cut out, since stretching would take too long to get rid of it.
constexpr SoundDuration kLargestSurplus = 30ms;
// A fade of 2 ms is enough to prevent a click.
constexpr int kFadeSamples = 96;

// Starts at silence, and rises to the full level.
template <typename Iterator>
void fade_from_silence(Iterator sample, Iterator end) {
  for (int step = 0; step < kFadeSamples && sample != end; ++step, ++sample) {
    *sample = {static_cast<std::int16_t>(sample->left * step / kFadeSamples),
               static_cast<std::int16_t>(sample->right * step / kFadeSamples)};
  }
}

void fade_in(std::span<SoundSample> samples) { fade_from_silence(samples.begin(), samples.end()); }
void fade_out(std::span<SoundSample> samples) { fade_from_silence(samples.rbegin(), samples.rend()); }

}  // namespace

void PlayoutBuffer::push(SampleSpan samples) {
  resampler_.set_stretch(control_.stretch());
  resampler_.resample(samples, samples_);
  if (level() > kHighestLevel) {
    control_ = {};
    state_ = State::kNew;
    drop(level() - kLongestSoundBlock);
  }
}

void PlayoutBuffer::pull(std::span<SoundSample> output) {
  std::ranges::fill(output, SoundSample{});
  const SoundDuration wanted = length_of(output);
  const SoundDuration enough = wanted + LevelControl::kMargin;
  if (state_ != State::kPlaying && level() < enough) return;
  if (state_ == State::kNew) drop(level() - enough - kSoundPeriod);
  must_fade_in_ = must_fade_in_ || state_ != State::kPlaying;
  state_ = State::kPlaying;

  const SampleSpan next = first_of(samples_, wanted);
  const std::span<SoundSample> pulled = output.first(next.size());
  std::ranges::copy(next, pulled.begin());
  drop(wanted);
  if (must_fade_in_) fade_in(pulled);
  must_fade_in_ = false;
  control_.observe(level(), wanted);

  // With less left than a fade takes, the next pull could not end softly.
  if (level() < SoundDuration(kFadeSamples)) {
    fade_out(pulled);
    state_ = State::kRefilling;
    ++underruns_;
  } else {
    cut_surplus(pulled);
  }
}

void PlayoutBuffer::cut_surplus(std::span<SoundSample> just_pulled) {
  const SoundDuration surplus = control_.surplus();
  if (surplus < kSoundPeriod) return;
  const bool is_audible = !is_silence(first_of(samples_, surplus));
  if (is_audible && surplus <= kLargestSurplus) return;
  if (is_audible) fade_out(just_pulled);
  must_fade_in_ = is_audible;
  drop(surplus);
  control_.count_cut(surplus);
}

void PlayoutBuffer::drop(SoundDuration length) {
  samples_.erase(samples_.begin(), samples_.begin() + std::ssize(first_of(samples_, length)));
}

}  // namespace framewire
