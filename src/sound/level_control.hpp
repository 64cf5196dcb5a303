#pragma once

#include "sound/samples.hpp"

namespace framewire {

// Decides how much sound a player keeps buffered: just enough that the worst jitter of the last seconds would
// have left a margin. That also makes up for the drift between the sender's clock and the device's.
class LevelControl {
 public:
  static constexpr SoundDuration kMargin = 10ms;

  // Call this when the device has taken `played`, and `level` is left in the buffer.
  void observe(SoundDuration level, SoundDuration played);
  // Call this when `length` of buffered sound has been thrown away.
  void count_cut(SoundDuration length);

  // How much buffered sound, beyond the margin, was not needed in the last seconds. The surplus is negative
  // if the level fell below the margin.
  SoundDuration surplus() const;
  // The fraction by which to stretch new sound.
  double stretch() const;

 private:
  // The lowest levels of this window of time and of the one before it.
  SoundDuration lowest_now_ = kMargin;
  SoundDuration lowest_before_ = kMargin;
  SoundDuration played_in_window_{};
};

}  // namespace framewire
