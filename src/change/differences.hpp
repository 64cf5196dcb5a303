#pragma once

#include "image/image.hpp"

namespace framewire {

// The part of `within` where `after` differs from `before` moved by `shift`. It holds every such pixel, and
// ends exactly at the straight edges of a change. Where nearly everything differs it reads only about an
// eighth of the pixels. `within` must lie inside `after`, and inside `before` once moved back.
Region find_differences(ImageView before, ImageView after, const Region& within, Point shift = {});

// Compared roughly, a tile has changed all over once the box around its changes fills one part in this many.
inline constexpr int kSettlingParts = 4;

// For where everything is expected to differ: a tile counts as changed as soon as a fair part of it has.
// Gives disjoint boxes, which would often be too ragged for a region.
RectList find_differences_roughly(ImageView before, ImageView after, const Region& within);

}  // namespace framewire
