#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"
#include "image/region.hpp"

namespace framewire {

// Tells which tiles of a picture are busy: much of each has changed several times in quick succession, as in
// a video or a game, and not as in typing or the turning of a page.
class TileActivity {
 public:
  // A tile that does not change for this long has calmed down.
  static constexpr Duration kCalmTime = 150ms;

  // Counts one frame's changes, which are disjoint. The other tiles that `moved` touches are explained, and
  // start anew. A new size forgets all before.
  void record(std::span<const Rect> changed, std::span<const Rect> moved, Size picture, TimePoint now);

  bool is_busy(Rect tile, TimePoint now) const;
  Region busy_area(TimePoint now) const;

 private:
  struct Tile {
    TimePoint calm_at{};
    int changes_in_a_row = 0;
    std::int64_t changed_px = 0;  // only within record()
  };

  std::size_t index_of(Rect tile) const;

  Size picture_;
  std::vector<Tile> tiles_;
  TimePoint all_calm_at_{};
};

}  // namespace framewire
