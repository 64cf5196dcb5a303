// Finds the box around what changed in each tile, and brings the kept picture up to date.

#include "tiles.hlsli"

Texture2D<float4> picture : register(t0);
RWTexture2D<uint> kept : register(u0);
RWByteAddressBuffer results : register(u1);

groupshared uint left, top, right, bottom;

static const uint kThreadRows = 4;

[numthreads(kTileSide, kThreadRows, 1)]
void compare(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID, uint number : SV_GroupIndex) {
  if (number == 0) {
    left = top = kTileSide;
    right = bottom = 0;
  }
  GroupMemoryBarrierWithGroupSync();

  const uint2 tile = first_tile + group;
  uint own_top = kTileSide;
  uint own_bottom = 0;
  [loop] for (uint y = thread.y; y < kTileSide; y += kThreadRows) {
    const uint2 place = tile * kTileSide + uint2(thread.x, y);
    if (any(place >= picture_size)) break;
    const uint4 bytes = uint4(picture[place] * 255 + 0.5);
    const uint pixel = bytes.a << 24 | bytes.r << 16 | bytes.g << 8 | bytes.b;
    if (pixel != kept[place]) {
      kept[place] = pixel;
      own_top = min(own_top, y);
      own_bottom = y + 1;
    }
  }
  if (own_bottom != 0) {
    InterlockedMin(left, thread.x);
    InterlockedMin(top, own_top);
    InterlockedMax(right, thread.x + 1);
    InterlockedMax(bottom, own_bottom);
  }
  GroupMemoryBarrierWithGroupSync();

  if (number == 0) {
    results.Store(record_of(tile) + kBox, bottom == 0 ? 0 : left | top << 8 | right << 16 | bottom << 24);
    if (all(group == 0)) results.Store(kCodedLength, 0);
  }
}
