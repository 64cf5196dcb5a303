#pragma once

#include <array>

#include "image/image.hpp"

namespace framewire::test {

// BT.709 as the standard writes it, unrounded.
inline std::array<double, 3> reference_yuv(Pixel pixel) {
  const double red = (pixel >> 16 & 0xff) / 255.0;
  const double green = (pixel >> 8 & 0xff) / 255.0;
  const double blue = (pixel & 0xff) / 255.0;
  const double luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  return {16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748};
}

// Upright bars of the primaries, their mixtures and two greys, which show any wrong matrix or range.
inline constexpr Pixel kBarColours[] = {0xff0000, 0x00ff00, 0x0000ff, 0xffff00,
                                        0x00ffff, 0xff00ff, 0xe0e0e0, 0x202020};

inline Image colour_bars(Size size) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) *image.view().at({x, y}) = kBarColours[x * 8 / size.width];
  }
  return image;
}

}  // namespace framewire::test
