#pragma once

#include "image/image.hpp"

namespace framewire {

// The part of `within` where `after` differs from `before` moved by `shift`. It holds every such pixel and
// few others. Where nearly everything differs it reads only about an eighth of the pixels.
// `within` must lie inside `after`, and inside `before` once moved back.
Region find_differences(ImageView before, ImageView after, const Region& within, Point shift = {});
// For where everything is expected to differ: it reads a quarter as much of that, but keeps more spare
// pixels.
Region find_differences_roughly(ImageView before, ImageView after, const Region& within);

}  // namespace framewire
