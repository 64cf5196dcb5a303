#pragma once

#include <span>

#include "framewire/canvas.hpp"
#include "image/image.hpp"

namespace framewire::test {

inline void push(Canvas& canvas, const Image& image, std::span<const Rect> changed = {}) {
  canvas.push(image.view().data, image.view().stride_bytes(), image.size(), changed);
}

}  // namespace framewire::test
