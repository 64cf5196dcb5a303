#include "motion/coded_tiles.hpp"

#include "motion/motion.hpp"
#include "motion/motion_format.hpp"

namespace framewire {

void CodedTiles::reset(Size picture, int step) {
  picture_ = picture;
  step_ = step;
  tiles_.assign(step == 0 ? 0 : area(cells_touched(rect_of(picture), kTileSide)), {});
}

void CodedTiles::forget(Rect rect) {
  if (step_ == 0) return;
  for_each_tile(intersection(rect, rect_of(picture_)), picture_,
                [&](Rect tile) { tiles_[index_of(tile)].bytes = {}; });
}

void CodedTiles::write(ImageView picture, Rect piece, ByteWriter& out) const {
  for_each_tile(piece, picture_, [&](Rect tile) {
    const Tile& coded = tiles_[index_of(tile)];
    const bool first = tile.x == piece.x;
    assert(!coded.bytes.empty() && (first || coded.continues));
    // A piece cannot start with a tile that continues another, so the CPU codes that tile again. The block
    // means come out the same, so the tiles after it still fit.
    if (first && coded.continues) return codec::encode_motion(picture.crop(tile), step_, out);
    if (first) out.u8(step_).u8(codec::chroma_step(step_));
    out.bytes(coded.bytes);
  });
}

}  // namespace framewire
