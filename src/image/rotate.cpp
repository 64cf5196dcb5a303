#include "image/rotate.hpp"

#include <cassert>

namespace framewire {

Rotation inverse(Rotation rotation) { return static_cast<Rotation>((4 - static_cast<int>(rotation)) % 4); }

Size rotated(Size size, Rotation rotation) { return rotated(rect_of(size), size, rotation).size(); }

Rect rotated(Rect rect, Size size, Rotation rotation) {
  for (int turns = static_cast<int>(rotation); turns > 0; --turns) {
    rect = {size.height - rect.bottom(), rect.x, rect.height, rect.width};
    size = {size.height, size.width};
  }
  return rect;
}

void rotate_pixels(ImageView from, Rotation rotation, MutableImageView to, const Region& region) {
  assert(to.size == rotated(from.size, rotation));
  if (rotation == Rotation::kNone) return copy_pixels(from, to, region);

  const auto source_of = [&](int x, int y) {
    return rotated({x, y, 1, 1}, to.size, inverse(rotation)).origin();
  };
  const Point step = source_of(1, 0) - source_of(0, 0);
  const std::ptrdiff_t step_px = step.y * from.stride_px + step.x;
  // Working in small squares keeps the source's columns in the cache.
  constexpr Size kSquare{64, 64};
  for (const Rect rect : region) {
    for_each_piece(rect, kSquare, [&](Rect square) {
      for (int y = square.y; y < square.bottom(); ++y) {
        const Pixel* in = from.at(source_of(square.x, y));
        Pixel* out = to.at({square.x, y});
        for (int x = 0; x < square.width; ++x) out[x] = in[x * step_px];
      }
    });
  }
}

}  // namespace framewire
