#pragma once

#include "sound/samples.hpp"

namespace framewire {

// A sum of samples, which can be beyond full scale.
struct WideSample {
  std::int32_t left = 0;
  std::int32_t right = 0;
};

// Turns a sum down for as long as it would clip. The limiter adds no delay, and does not change a sum that
// fits.
class Limiter {
 public:
  // Each block must follow the previous one without a gap.
  Samples limit(std::span<const WideSample> block);

 private:
  double gain_ = 1;
  SoundDuration hold_left_{};
};

}  // namespace framewire
