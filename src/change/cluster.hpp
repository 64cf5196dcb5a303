#pragma once

#include "image/region.hpp"

namespace framewire {

using BoxList = SmallList<Rect, 64>;

// Groups the rectangles of a region that lie less than `gap_px` apart, and returns a box around each group.
// The boxes are disjoint.
inline BoxList cluster(const Region& region, int gap_px) {
  constexpr std::size_t kMaxRects = 512;
  BoxList boxes;
  for (Rect grown : region.simplified(kMaxRects)) {
    const auto absorb = [&](Rect box) {
      if (intersection(inflated(grown, gap_px), box).empty()) return false;
      grown = bounding(grown, box);
      return true;
    };
    while (erase_where(boxes, absorb) > 0) {
    }
    boxes.push_back(grown);
  }
  return boxes;
}

}  // namespace framewire
