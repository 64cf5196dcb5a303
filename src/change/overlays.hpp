#pragma once

#include "image/image.hpp"

namespace framewire {

// Keeps the rectangles that stand still in a busy area: a game's HUD, a window over a video. They must be
// compared exactly, or they would count as changed along with the tiles that they share.
class Overlays {
 public:
  Region area() const { return Region(rects_); }

  // Looks for more of them in `busy`. Each call tries other rows.
  void search(ImageView before, ImageView after, const Region& busy);
  // Forgets those that have left the busy area, and those of which much has changed.
  void review(const Region& busy, const Region& changed);

 private:
  static constexpr std::size_t kMaxRects = 24;

  SmallList<Rect, kMaxRects> rects_;
  int first_row_ = 0;
};

}  // namespace framewire
