#pragma once

#include <optional>

#include "sound/samples.hpp"

namespace framewire {

// Copies sound that is on one side only to both sides, at its full level. An audio interface with one
// microphone plugged in gives such sound. Real stereo stays as it is.
class Centerer {
 public:
  // Each block must follow the previous one without a gap.
  void center(std::span<SoundSample> block);

 private:
  void listen_to(SampleSpan block);

  // The mean power of each side over the last seconds.
  double left_power_ = 0;
  double right_power_ = 0;
  bool is_one_sided_ = false;
  // How much of each side is added to the other.
  std::optional<double> crossfeed_;
};

}  // namespace framewire
