#pragma once

#include <optional>

#include "sound/drift_control.hpp"
#include "sound/resampler.hpp"

namespace framewire {

// Puts the sound of a source that has a clock of its own, such as a device or a server, on the steady clock.
class Aligner {
 public:
  struct Aligned {
    SampleSpan samples;  // valid until the next call
    SoundTime time;
  };

  // The result follows the previous result without a gap, unless `time` has jumped.
  Aligned align(SampleSpan samples, TimePoint time);
  // Makes the next block go exactly where its time says.
  void start_over() { resampler_.reset(); }

 private:
  std::optional<Resampler> resampler_;
  DriftControl control_;
  SoundTime end_;  // the end of the last result
  Samples output_;
};

}  // namespace framewire
