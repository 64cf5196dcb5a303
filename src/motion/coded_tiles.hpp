#pragma once

#include <vector>

#include "base/bytes.hpp"
#include "image/image.hpp"

namespace framewire {

// Tiles of one picture that a GPU has put through the motion codec already. Someone else owns the bytes.
class CodedTiles {
 public:
  struct Tile {
    ByteSpan bytes;  // the tile's three strips
    // Whether the tile's block means are relative to those of the tile on its left, as within a piece.
    bool continues = false;
  };

  // A run of tiles that continue one another is at most one piece long.
  static constexpr int kRunTiles = 16;

  // Removes all tiles, and keeps the memory.
  void reset(Size picture, int step);
  void add(Rect tile, Tile coded) { tiles_[index_of(tile)] = coded; }
  // Call this when `rect` of the picture has changed since it was coded.
  void forget(Rect rect);

  // The step at which the tiles were coded, or 0 if no coding was requested.
  int step() const { return step_; }
  bool has(Rect tile) const { return !tiles_[index_of(tile)].bytes.empty(); }
  bool continues(Rect tile) const { return tiles_[index_of(tile)].continues; }

  // Writes what encode_motion() would for `piece`, which must be a row of coded tiles. Each tile but the
  // first must continue the one on its left.
  void write(ImageView picture, Rect piece, ByteWriter& out) const;

 private:
  std::size_t index_of(Rect tile) const { return tile_index(tile, picture_); }

  Size picture_;
  int step_ = 0;
  std::vector<Tile> tiles_;
};

}  // namespace framewire
