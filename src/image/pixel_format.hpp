#pragma once

#include <cstddef>
#include <cstdint>

#include "image/image.hpp"

namespace framewire {

// How a display server packs a true-colour pixel.
struct PackedFormat {
  int bytes_per_pixel = 4;  // 1 to 4
  bool big_endian = false;
  std::uint32_t red_mask = 0xff0000;
  std::uint32_t green_mask = 0x00ff00;
  std::uint32_t blue_mask = 0x0000ff;

  // Whether the format is that of our Pixel.
  bool native() const { return *this == PackedFormat{}; }
  friend bool operator==(const PackedFormat&, const PackedFormat&) = default;
};

// Fills `to` from rows of as many packed pixels. Each channel goes to the nearest of 256 levels.
void unpack_pixels(const PackedFormat& format, const std::uint8_t* from, std::ptrdiff_t stride_bytes,
                   MutableImageView to);

}  // namespace framewire
