#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "image/image.hpp"

namespace framewire {

// A small fixed-width ASCII font, smooth at any size.
class Font {
 public:
  // A character is 6 dots wide and 9 high, and each dot is a square of `dot_px` pixels.
  explicit Font(int dot_px);

  Size measure(std::string_view text) const;
  // Blends one line of UTF-8 into the picture, clipped at the picture's edges. Characters beyond ASCII become
  // question marks.
  void draw(MutableImageView picture, Point corner, std::string_view text, Pixel colour) const;

 private:
  Size cell_;
  std::vector<std::uint8_t> coverage_;  // the cells of all glyphs, one below the other
};

}  // namespace framewire
