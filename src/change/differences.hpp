#pragma once

#include "image/image.hpp"

namespace framewire {

// Returns the area of `within` where `after` differs from `before` moved by `shift`. The result holds every
// such pixel, and ends exactly at the straight edges of a change. Where nearly everything differs, only about
// an eighth of the pixels are read. `within` must lie inside `after`, and inside `before` once moved back.
Region find_differences(ImageView before, ImageView after, const Region& within, Point shift = {});

// In the rough comparison, a whole tile counts as changed once the box around its changes covers this
// fraction of it: 4 means a quarter.
inline constexpr int kSettlingParts = 4;

// A faster comparison for areas where everything is expected to differ; see kSettlingParts. Returns disjoint
// boxes, which would often be too ragged for a Region.
RectList find_differences_roughly(ImageView before, ImageView after, const Region& within);

}  // namespace framewire
