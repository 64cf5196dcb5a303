#pragma once

#include "image/region.hpp"

namespace framewire {

// Widens the wide parts of a region to whole rows of the picture. Those are one unbroken stream of memory,
// which an X server copies about twice as fast as parts of rows.
inline Region with_whole_rows(const Region& region, int picture_width) {
  RectList rects;
  for (const Rect rect : region) {
    rects.push_back(5 * rect.width >= 3 * picture_width ? Rect{0, rect.y, picture_width, rect.height} : rect);
  }
  return Region(rects);
}

}  // namespace framewire
