#include "image/raw_picture.hpp"

namespace framewire {

// Transforms 0 to 3 turn anticlockwise, and 4 to 7 mirror left and right before they turn. Mirroring equals a
// reversal of the rows plus a half turn.
Orientation Orientation::undoing(std::uint32_t transform) {
  const bool mirrored = (transform & 4) != 0;
  return {.reverse_rows = mirrored,
          .rotation = static_cast<Rotation>((mirrored ? 6 - transform : transform) & 3)};
}

Rect RawPicture::upright(Rect rect) const {
  if (orientation.reverse_rows) rect.y = size.height - rect.bottom();
  return rotated(rect, size, orientation.rotation);
}

void RawPicture::draw(Point corner, MutableImageView to) const {
  const Rect part = rotated(rect_at(corner, to.size), upright_size(), inverse(orientation.rotation));
  const int first_row = orientation.reverse_rows ? size.height - 1 - part.y : part.y;
  const std::uint8_t* from =
      data + first_row * stride_bytes + std::ptrdiff_t{part.x} * format.bytes_per_pixel;
  const std::ptrdiff_t step_bytes = orientation.reverse_rows ? -stride_bytes : stride_bytes;

  if (orientation.rotation == Rotation::kNone) {
    unpack_pixels(format, from, step_bytes, to);
  } else if (format.native() && step_bytes % 4 == 0) {
    rotate_pixels({reinterpret_cast<const Pixel*>(from), step_bytes / 4, part.size()}, orientation.rotation,
                  to, to.bounds());
  } else {
    Image unpacked(part.size());
    unpack_pixels(format, from, step_bytes, unpacked.view());
    rotate_pixels(unpacked.view(), orientation.rotation, to, to.bounds());
  }
}

}  // namespace framewire
