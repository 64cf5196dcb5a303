#pragma once

#include <span>

#include "framewire/canvas.hpp"
#include "image/image.hpp"

namespace framewire::test {

inline void push(Canvas& canvas, ImageView image, std::span<const Rect> changed = {}) {
  canvas.push(image.data, image.stride_bytes(), image.size, changed);
}

inline void push(Canvas& canvas, const Image& image, std::span<const Rect> changed = {}) {
  push(canvas, image.view(), changed);
}

}  // namespace framewire::test
