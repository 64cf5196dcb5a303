#pragma once

#include <span>

#include "image/region.hpp"

namespace framewire {

enum class Content : std::uint8_t {
  kGraphics,    // text and interface: lossless
  kExactPhoto,  // lossless too, but a palette would not fit
  kLossyPhoto,
};

// A rectangle that is coded in one way, and independently of all others.
struct Piece {
  Rect rect;
  Content content = Content::kGraphics;

  friend bool operator==(const Piece&, const Piece&) = default;
};

inline Region lossy_area(std::span<const Piece> pieces) {
  RectList rects;
  for (const Piece& piece : pieces) {
    if (piece.content == Content::kLossyPhoto) rects.push_back(piece.rect);
  }
  return Region(rects);
}

}  // namespace framewire
