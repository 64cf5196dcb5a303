#pragma once

#include "image/region.hpp"

namespace framewire {

// Whole rows are one unbroken stream of memory. An AMD Zen 5 copies that about twice as fast as parts of
// rows, while an Intel Ice Lake takes the same time for each byte.
inline bool prefers_whole_rows() {
#if defined(__GNUC__) && defined(__x86_64__)
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

// Widens the wide parts of a region to whole rows of the picture, where that makes copying them faster.
inline Region with_whole_rows(const Region& region, int picture_width, bool faster = prefers_whole_rows()) {
  if (!faster) return region;
  RectList rects;
  for (const Rect rect : region) {
    rects.push_back(5 * rect.width >= 3 * picture_width ? Rect{0, rect.y, picture_width, rect.height} : rect);
  }
  return Region(rects);
}

}  // namespace framewire
