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

  // From now on the sound lasts longer by this fraction, or shorter for a negative one. The change makes no
  // click. The output rate must be kSoundRateHz.
  void set_stretch(double share);
  // Appends to `output`.
  void resample(SampleSpan input, Samples& output);
  // How much input the filter holds that has not yet come out.
  SoundDuration delay() const;

 private:
  static void release(SpeexResamplerState_* state);

  int output_rate_hz_;
  Handle<SpeexResamplerState_, release> state_;
};

}  // namespace framewire
