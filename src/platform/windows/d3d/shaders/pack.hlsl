// Moves the coded tiles from their slots into the results, so that few bytes need reading back. Each group
// takes the tiles that can form one run and keeps them in order, which the CPU reads fastest.

#include "tiles.hlsli"

ByteAddressBuffer slots : register(t0);
RWByteAddressBuffer results : register(u0);

static const uint kThreadsPerTile = 32;

groupshared uint rooms[kRunTiles];  // in bytes, and whole words
groupshared uint run_offset;

uint room_before(uint count) {
  uint bytes = 0;
  [loop] for (uint i = 0; i < count; ++i) bytes += rooms[i];
  return bytes;
}

[numthreads(kThreadsPerTile, kRunTiles, 1)]
void pack(uint2 group : SV_GroupID, uint2 thread : SV_GroupThreadID, uint number : SV_GroupIndex) {
  const uint2 tile = uint2((first_tile.x / kRunTiles + group.x) * kRunTiles + thread.y, first_tile.y + group.y);
  const bool inside = tile.x >= first_tile.x && tile.x < end_tile.x;
  const uint length = inside ? slots.Load(slot_of(tile)) : 0;
  const uint room = ((length & 0xffff) + 3) & ~3;
  if (thread.x == 0) rooms[thread.y] = room;
  GroupMemoryBarrierWithGroupSync();

  if (number == 0) {
    uint taken;
    results.InterlockedAdd(kCodedLength, room_before(kRunTiles), taken);
    run_offset = taken;
  }
  GroupMemoryBarrierWithGroupSync();

  const uint offset = run_offset + room_before(thread.y);
  if (inside && thread.x == 0) results.Store2(record_of(tile) + kOffset, uint2(offset, length));
  [loop] for (uint at = 4 * thread.x; at < room; at += 4 * kThreadsPerTile) {
    results.Store(coded_start + offset + at, slots.Load(slot_of(tile) + 4 + at));
  }
}
