#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.hpp"

namespace framewire {

inline constexpr double kLowestFps = 1;
inline constexpr double kHighestFps = 1000;

// Throws UsageError for a rate below kLowestFps or above kHighestFps.
void check_frame_rate(double fps);

// A frame rate as video formats declare it.
struct FrameRate {
  int frames = 60;
  int seconds = 1;

  // An NTSC rate such as 59.94 becomes the 60000/1001 that it stands for. Other rates keep three decimals.
  static FrameRate nearest(double fps);

  double fps() const { return static_cast<double>(frames) / seconds; }
  friend bool operator==(const FrameRate&, const FrameRate&) = default;
};

// Gives each frame a slot of its own on an even grid that never drifts from the clock. A faster source gets
// one frame into each slot, and one at the same rate or slower is never kept waiting, whatever its jitter.
class Cadence {
 public:
  Cadence(FrameRate rate, TimePoint start) : rate_(rate), start_(start) {}

  FrameRate rate() const { return rate_; }
  TimePoint time_of(std::int64_t slot) const;
  std::int64_t slot_at(TimePoint time) const;

  // The first slot that is still free.
  std::int64_t next() const { return next_; }
  // When a frame may take the next slot: one period early, which is the room for jitter.
  TimePoint opens() const { return time_of(next_ - 1); }
  std::int64_t slot_for(TimePoint time) const { return std::max(next_, slot_at(time)); }
  void fill(std::int64_t slot) { next_ = slot + 1; }

 private:
  FrameRate rate_;
  TimePoint start_;
  std::int64_t next_ = 0;
};

}  // namespace framewire
