#pragma once

#include "image/image.hpp"

namespace framewire {

// Judges some pixels of a tile by a few short rows. In text and interface most neighbouring pixels are equal
// and the others far apart. In photos they differ a little.
bool looks_like_photo(ImageView pixels);

// Asks the CPU to fetch the rows that settle most photos.
void prefetch_samples(ImageView pixels);

}  // namespace framewire
