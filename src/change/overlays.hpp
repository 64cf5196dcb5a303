#pragma once

#include "image/image.hpp"

namespace framewire {

// Tracks the rectangles that stand still in a busy area, such as a game's HUD or a window over a video. These
// overlays must be compared exactly, or they would count as changed along with the tiles that they share.
class Overlays {
 public:
  Region area() const { return Region(rects_); }

  // Looks for more overlays in `busy`. Each call tries other rows.
  void search(ImageView before, ImageView after, const Region& busy);
  // Forgets each overlay that has left the busy area, or of which more than a quarter has changed.
  void review(const Region& busy, const Region& changed);

 private:
  static constexpr std::size_t kMaxRects = 24;

  SmallList<Rect, kMaxRects> rects_;
  int first_row_ = 0;
};

}  // namespace framewire
