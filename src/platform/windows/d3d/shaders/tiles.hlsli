// What the compute passes share. compute/shader_layout.hpp has the same for the CPU.

static const uint kTileSide = 64;
static const uint kRunTiles = 16;

cbuffer PassConstants : register(b0) {
  uint2 picture_size;
  uint2 first_tile;  // the passes work on the tiles from this column and row
  uint2 end_tile;    // to before this one
  uint tile_columns;
  uint coded_start;  // where the coded tiles begin in the results
  // For luma and then chroma. Word i has the reciprocal of frequency i in its low half, then a byte for its
  // rounding, and then one for the frequency whose zigzag rank is i.
  uint4 quantisers[32];
  uint4 requested_tiles[264];  // a bit for each tile
};

// The results are the length of the coded tiles, a record for each tile, and the coded tiles.
static const uint kCodedLength = 0;
static const uint kBox = 0;     // a byte each for left, top, right and bottom; 0 if nothing changed
static const uint kOffset = 4;  // from coded_start
static const uint kLength = 8;  // in the low half, and 0 if it was not coded
static const uint kContinues = 1 << 16;

uint index_of(uint2 tile) { return tile.y * tile_columns + tile.x; }
uint record_of(uint2 tile) { return 4 + 12 * index_of(tile); }

// Between coding and packing each tile has a slot: its length as above, and then its bytes.
static const uint kMaxTileWords = 1657;
uint slot_of(uint2 tile) { return 4 * (1 + kMaxTileWords) * index_of(tile); }

// Red, green and blue.
int3 colour_of(uint pixel) { return int3(pixel >> 16 & 255, pixel >> 8 & 255, pixel & 255); }
