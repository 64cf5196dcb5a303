#pragma once

#include <cstddef>
#include <cstdint>

#include "image/pixel_format.hpp"
#include "image/rotate.hpp"

namespace framewire {

// How to stand a picture upright. The rows are reversed first, if at all, and then the picture is turned.
struct Orientation {
  bool reverse_rows = false;
  Rotation rotation = Rotation::kNone;

  // The orientation that undoes this wl_output.transform. PipeWire numbers its transforms in the same way.
  static Orientation undoing(std::uint32_t transform);

  friend bool operator==(const Orientation&, const Orientation&) = default;
};

// A picture as a compositor hands it over.
struct RawPicture {
  const std::uint8_t* data = nullptr;
  std::ptrdiff_t stride_bytes = 0;
  Size size;
  PackedFormat format;
  Orientation orientation;

  Size upright_size() const { return rotated(size, orientation.rotation); }
  // Where a rectangle of the raw picture lies in the upright one.
  Rect upright(Rect rect) const;
  // Fills `to` with the part of the upright picture that starts at `corner`.
  void draw(Point corner, MutableImageView to) const;
};

}  // namespace framewire
