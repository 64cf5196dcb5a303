// Converts tiles to the bytes that image/yuv.cpp gives, laid out as a YuvPatch.

#include "tiles.hlsli"

Texture2D<uint> kept : register(t0);
RWByteAddressBuffer rows : register(u0);

// The colours are in units of 2^-8, and the weights of 2^-16.
uint luma_of(uint3 colour) {
  const uint3 weighed = colour * uint3(11966, 40254, 4064) >> 16;
  return (16 * 256 + 128 + weighed.r + weighed.g + weighed.b) >> 8;
}

uint chroma_of(uint own, uint other, uint other_weight, uint green) {
  const uint kOwnWeight = 28784;
  const uint3 weighed = uint3(own, other, green) * uint3(kOwnWeight, other_weight, kOwnWeight - other_weight) >> 16;
  return (128 * 256 + 128 + weighed.x - weighed.y - weighed.z) >> 8;
}

// Each thread takes 8x2 pixels, which give whole words.
[numthreads(kTileSide / 8, kTileSide / 2, 1)]
void yuv(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID) {
  const uint2 corner = (first_tile + group) * kTileSide + thread * uint2(8, 2);
  uint2 luma[2] = {uint2(0, 0), uint2(0, 0)};
  uint cb = 0;
  uint cr = 0;
  [unroll] for (uint block = 0; block < 4; ++block) {
    uint3 mean = 0;
    [unroll] for (uint i = 0; i < 4; ++i) {
      const uint2 place = uint2(2 * block + i % 2, i / 2);
      const uint3 colour = colour_of(kept[corner + place]) << 8;
      luma[place.y][place.x / 4] |= luma_of(colour) << place.x % 4 * 8;
      mean += colour >> 2;
    }
    cb |= chroma_of(mean.b, mean.r, 6596, mean.g) << 8 * block;
    cr |= chroma_of(mean.r, mean.b, 2639, mean.g) << 8 * block;
  }

  const uint stride = tile_columns * kTileSide;
  const uint pair = corner.y / 2 * 3 * stride;
  rows.Store2(pair + corner.x, luma[0]);
  rows.Store2(pair + stride + corner.x, luma[1]);
  rows.Store(pair + 2 * stride + corner.x / 2, cb);
  rows.Store(pair + 2 * stride + stride / 2 + corner.x / 2, cr);
}
