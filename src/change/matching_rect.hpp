#pragma once

#include "image/image.hpp"

namespace framewire {

// Whether `rect` of `after` equals `before` moved by `shift`. `rect` must lie inside `after`, and inside
// `before` once moved back.
bool matches(ImageView before, ImageView after, Rect rect, Point shift = {});

// Grows `seed`, which must match, on all sides for as long as the rectangle matches and stays inside `limit`.
// This finds the outline of a window or a panel to the pixel, including its corners.
Rect grow_match(ImageView before, ImageView after, Rect seed, Rect limit, Point shift = {});

// Trims from each side of `rect` up to `most_px` rows or columns that are the same in both pictures.
Rect trim_matching_edges(ImageView before, ImageView after, Rect rect, int most_px);

}  // namespace framewire
