#pragma once

#include <algorithm>
#include <cassert>

#include "base/time.hpp"

namespace framewire {

// Caps the frame rate without delaying a source that keeps to it.
class Pacer {
 public:
  // The 1% to spare lets a source at exactly this rate work off the delay that a hiccup left.
  void set_fps(double fps) {
    assert(fps > 0);
    period_ = from_seconds(1 / (1.01 * fps));
  }

  // The time is one period ahead of the schedule, so that jitter and a change after a quiet spell never wait.
  TimePoint next_allowed() const { return allowed_; }

  void count_frame(TimePoint now) {
    const TimePoint turn = std::max(scheduled_, now);
    scheduled_ = turn + period_;
    // A frame that is only a little early is jitter, and sleeping that off would cost a wake-up.
    allowed_ = turn - now > period_ / 2 ? turn : now;
  }

 private:
  Duration period_{};
  TimePoint scheduled_{};
  TimePoint allowed_{};
};

}  // namespace framewire
