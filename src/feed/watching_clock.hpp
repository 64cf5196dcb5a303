#pragma once

#include <algorithm>
#include <utility>

#include "change/busy_tiles.hpp"

namespace framewire {

// The time by which changes count as quick or as far apart. A capture that is held back for a slow link does
// not see the screen change, and must not take that for calm: a game would then never count as video, and its
// exact frames would keep the link slow.
class WatchingClock {
 public:
  // `held_back` is the total time for which the capture has been held back so far.
  TimePoint time_of(TimePoint picture_time, Duration held_back) {
    const Duration gap = picture_time - std::exchange(last_picture_time_, picture_time);
    const Duration unwatched = held_back - std::exchange(last_held_back_, held_back);
    left_out_ += std::clamp(gap - kAlwaysCounted, Duration{}, unwatched);
    return picture_time - left_out_;
  }

 private:
  static constexpr Duration kAlwaysCounted = BusyTiles::kCalmTime / 2;

  TimePoint last_picture_time_{};
  Duration last_held_back_{};
  Duration left_out_{};
};

}  // namespace framewire
