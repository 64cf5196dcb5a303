#pragma once

#include <algorithm>

#include "base/time.hpp"

namespace framewire {

// When a lock detector looks again. An event only hints that a locker is starting or leaving, which takes the
// locker a moment. So each hint is followed by looks at growing intervals.
class LookSchedule {
 public:
  // The intervals after a hint grow from the shortest to the longest, which is time enough for a slow locker.
  static constexpr Duration kShortestInterval = 20ms;
  static constexpr Duration kLongestInterval = 3s;
  // A locker may leave with no hint at all.
  static constexpr Duration kIntervalWhileLocked = 250ms;

  void note_hint(TimePoint now) { hinted_at_ = now; }

  // kNever if only another hint calls for a look.
  TimePoint next_look(TimePoint now, bool is_locked) const {
    const Duration since_hint = std::max(now - hinted_at_, kShortestInterval);
    if (is_locked) return now + std::min(since_hint, kIntervalWhileLocked);
    return since_hint < kLongestInterval ? now + since_hint : kNever;
  }

 private:
  TimePoint hinted_at_ = Clock::now();
};

}  // namespace framewire
