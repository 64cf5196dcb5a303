#pragma once

#include "image/image.hpp"

namespace framewire {

// Whether `rect` of `after` equals `before` moved by `shift`. It lies inside `after`, and inside `before`
// once moved back.
bool matches(ImageView before, ImageView after, Rect rect, Point shift = {});

// Grows `seed`, which matches, on all sides for as long as it does and stays inside `limit`. That finds the
// outline of a window or a panel to the pixel, corners too.
Rect grow_match(ImageView before, ImageView after, Rect seed, Rect limit, Point shift = {});

// Takes the rows and columns that are the same in both pictures off each side, up to `most_px` of them.
Rect trim_matching_edges(ImageView before, ImageView after, Rect rect, int most_px);

}  // namespace framewire
