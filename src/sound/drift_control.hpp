#pragma once

#include <algorithm>

#include "base/time.hpp"

namespace framewire {

// Decides how much to stretch sound so that it keeps to the times that its source gives it.
class DriftControl {
 public:
  // `error` is how much later a block belongs than the place where it is about to go. Returns the fraction by
  // which to stretch that block.
  double stretch_for(Duration error, Duration block_length) {
    const double weight = std::min(to_seconds(block_length) / kSmoothingS, 1.0);
    smoothed_error_s_ += (to_seconds(error) - smoothed_error_s_) * weight;
    return smoothed_error_s_ / kCorrectionS;
  }

 private:
  // Times jitter by milliseconds, which must not be heard as a wavering pitch.
  static constexpr double kSmoothingS = 0.5;
  // An error is worked off over this time. A drift of 200 ppm then leaves an error of 0.8 ms.
  static constexpr double kCorrectionS = 4;

  double smoothed_error_s_ = 0;
};

}  // namespace framewire
