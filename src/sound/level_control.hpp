#pragma once

#include "sound/samples.hpp"

namespace framewire {

// Decides how much sound a player keeps in hand: just so much that the worst jitter of the last seconds would
// have left a margin. That also makes up for the drift between the sender's clock and the device's.
class LevelControl {
 public:
  static constexpr SoundDuration kMargin = 10ms;

  // The device has taken `played`, and `level` is left.
  void observe(SoundDuration level, SoundDuration played);
  // So much was thrown away.
  void count_cut(SoundDuration length);

  // What was never needed of late, beyond the margin. It is negative if the margin was touched.
  SoundDuration surplus() const;
  // The share by which to stretch new sound.
  double stretch() const;

 private:
  // The lowest levels of this window of time and of the one before it.
  SoundDuration lowest_now_ = kMargin;
  SoundDuration lowest_before_ = kMargin;
  SoundDuration played_in_window_{};
};

}  // namespace framewire
