#pragma once

#include <span>
#include <vector>

#include "image/image.hpp"

// Cuts damage into disjoint pieces of one kind of content, for any encoding.
namespace framewire::codec {

// What must be painted of one 64x64 tile of the picture.
struct TilePart {
  Rect rect;
  Rect tile;
  bool alone = true;  // no other part lies in this tile, so it may grow
};

enum class Content : std::uint8_t {
  kGraphics,    // text and interface: lossless
  kExactPhoto,  // lossless too, but a palette would not fit
  kLossyPhoto,
};

struct Piece {
  Rect rect;
  Content content = Content::kGraphics;

  friend bool operator==(const Piece&, const Piece&) = default;
};

// Keeps its lists from update to update. Each result lasts until the same function is called again.
class Cutter {
 public:
  // In rows of tiles from the top. The parts cover the region, and sometimes a little more.
  std::span<TilePart> cut_into_tiles(const Region& region, Size picture);
  // `step` is that of Job. Nothing that touches `refine` is lossy. No piece is larger than `largest`.
  std::span<const Piece> plan_pieces(ImageView picture, std::span<const TilePart> parts, const Region& refine,
                                     int step, Size largest);

 private:
  std::vector<TilePart> scraps_;
  std::vector<TilePart> parts_;
  std::vector<Piece> runs_;
  std::vector<Piece> pieces_;
};

Region lossy_area(std::span<const Piece> pieces);

}  // namespace framewire::codec
