#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"
#include "image/region.hpp"

namespace framewire {

// Tells which tiles of a picture are busy. Much of a busy tile has changed several times in quick succession,
// as happens in a video or a game, but not in typing or when a page is turned.
class TileActivity {
 public:
  // A tile that does not change for this long has calmed down.
  static constexpr Duration kCalmTime = 150ms;

  // Counts one frame's changes, which must be disjoint. A tile that `moved` touches, and that has not changed
  // much otherwise, starts its count again. A new picture size resets all tiles.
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
