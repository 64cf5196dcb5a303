#pragma once

#include "base/handle.hpp"
#include "sound/samples.hpp"

struct SpeexResamplerState_;

namespace framewire {

// Resamples one unbroken stream of sound.
class Resampler {
 public:
  // The most that drift is corrected by: a twelfth of a semitone, and ten times what clocks differ by.
  static constexpr double kMaxStretch = 0.005;

  explicit Resampler(int output_rate_hz = kSoundRateHz);

  // From now on the sound lasts longer by this share, or shorter for a negative one. It makes no click. Only
  // for the usual output rate.
  void set_stretch(double share);
  // Appends to `output`.
  void resample(SampleSpan input, Samples& output);
  // The input that has gone in, and is yet to come out.
  SoundDuration delay() const;

 private:
  static void release(SpeexResamplerState_* state);

  int output_rate_hz_;
  Handle<SpeexResamplerState_, release> state_;
};

}  // namespace framewire
