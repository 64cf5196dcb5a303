#pragma once

#include <vector>

#include "base/time.hpp"
#include "image/image.hpp"

namespace framewire {

// Notices the tiles of a video that have stood still for a while. Each call reads a few rows of a few tiles,
// in turn, however large the video is. A tile that only seems still is merely compared again.
class StillTiles {
 public:
  // A game's sky may rest for a moment, and coding a tile exactly costs as much as ten frames of it do
  // lossily.
  static constexpr Duration kStillTime = 400ms;

  // `tiles` are whole tiles of the picture. Returns those of them that this call finds still. A tile that
  // touches `changed` is known not to be, whatever its rows say.
  Region probe(ImageView picture, const Region& tiles, const Region& changed, TimePoint now);

 private:
  struct Sample {
    std::uint64_t hash = 0;
    TimePoint since = kNever;
  };

  std::vector<Sample> samples_;  // for each tile of the picture
  std::int64_t next_ = 0;        // counts the probed region's tiles, in the order of its rectangles
};

}  // namespace framewire
