#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"
#include "image/region.hpp"

namespace framewire {

// Notices the tiles of a picture that become busy: much of each changes several times in quick succession, as
// in a video or a game, and not as in typing or the turning of a page.
class BusyTiles {
 public:
  // Changes that lie further apart than this are not in quick succession.
  static constexpr Duration kCalmTime = 150ms;

  // Counts one frame's changes, and returns the tiles that they make busy. The tiles that only `moved`
  // touches are explained, and start anew. In `amid_video`, a change of any size counts. A new size forgets
  // all before.
  Region count(const Region& changed, const Region& moved, const Region& amid_video, Size picture,
               TimePoint now);

 private:
  struct Tile {
    TimePoint calm_at{};
    int changes_in_a_row = 0;
    std::int64_t changed_px = 0;  // only within count()
  };

  Tile& state_of(Rect tile) { return tiles_[tile_index(tile, picture_)]; }

  Size picture_;
  std::vector<Tile> tiles_;
};

}  // namespace framewire
