// Codes each tile that is requested and has changed, into the bytes that motion/motion_plain.cpp gives.
//
// A strip's block means are sent relative to the blocks on their left. So each strip transforms that column
// of blocks too, and no tile has to wait for another.

#include "tiles.hlsli"

Texture2D<uint> kept : register(t0);
ByteAddressBuffer results : register(t1);
RWByteAddressBuffer slots : register(u0);

static const uint kBlockColumns = 1 + 4;
static const uint kSampleColumns = 8 * kBlockColumns;
static const uint kThreads = 8 * kSampleColumns;
static const uint kEntries = 256;
static const uint kEntriesPerBatch = 16;
static const uint kChromaStrip = 2;
static const uint kPositiveOnes = 9;

groupshared uint tables[128];
groupshared int samples[kTileSide][kSampleColumns + 1];  // one more, to spread a column over the memory's banks
// A tally counts entries that are present in its high half, and the bytes of their values in its low half.
groupshared uint entry_tallies[kEntries];
groupshared uint batch_tallies[kEntries / kEntriesPerBatch];
groupshared uint strip_tally;
groupshared uint presence_bytes;
groupshared uint coded[kMaxTileWords];

bool is_coded(uint2 tile) {
  const uint index = index_of(tile);
  const bool requested = (requested_tiles[index / 128][index / 32 % 4] >> index % 32 & 1) != 0;
  return requested && results.Load(record_of(tile) + kBox) != 0;
}

// Beyond the picture its edge repeats.
int3 colour_at(int2 place) { return colour_of(kept[clamp(place, 0, int2(picture_size) - 1)]); }

int luma_at(int2 place) {
  const int3 colour = colour_at(place);
  return ((colour.r + 2 * colour.g + colour.b) >> 1) - 255;
}

int chroma_at(int2 place, bool is_co) {
  const int3 sum =
      colour_at(place) + colour_at(place + int2(1, 0)) + colour_at(place + int2(0, 1)) + colour_at(place + 1);
  return ((is_co ? 2 * (sum.r - sum.b) : 2 * sum.g - sum.r - sum.b) + 4) >> 3;
}

int fraction(int value, int factor) { return (value << 16 >> 16) * factor >> 16; }

// As in motion/dct-inl.h.
void forward_dct(inout int x[8]) {
  const int sum0 = x[0] + x[7], sum1 = x[1] + x[6], sum2 = x[2] + x[5], sum3 = x[3] + x[4];
  const int gap0 = x[0] - x[7], gap1 = x[1] - x[6], gap2 = x[2] - x[5], gap3 = x[3] - x[4];

  const int outer = sum0 + sum3, inner = sum1 + sum2, outer_gap = sum0 - sum3;
  const int both = sum1 - sum2 + outer_gap;
  const int turned = both - fraction(both, 19195);
  x[0] = outer + inner;
  x[4] = outer - inner;
  x[2] = outer_gap + turned;
  x[6] = outer_gap - turned;

  const int a = gap3 + gap2, b = gap2 + gap1, c = gap1 + gap0;
  const int common = fraction(a - c, 25080);
  const int low = a - fraction(a, 30068) + common;
  const int high = c + fraction(c, 20091) + common;
  const int middle = b - fraction(b, 19195);
  const int plus = gap0 + middle, minus = gap0 - middle;
  x[1] = plus + high;
  x[7] = plus - high;
  x[5] = minus + low;
  x[3] = minus - low;
}

// Each thread takes one column of one block.
void transform_columns(int2 corner, uint strip, uint thread) {
  const uint column = thread % kSampleColumns;
  const uint block = thread / kSampleColumns;
  const int x = int(column) - 8;
  int values[8];
  [branch] if (strip == kChromaStrip) {
    [unroll] for (uint i = 0; i < 8; ++i) values[i] = chroma_at(corner + 2 * int2(x, block % 4 * 8 + i), block < 4);
  } else {
    [unroll] for (uint i = 0; i < 8; ++i) values[i] = luma_at(corner + int2(32 * strip + x, 8 * block + i));
  }
  forward_dct(values);
  [unroll] for (uint v = 0; v < 8; ++v) samples[8 * block + v][column] = values[v];
}

// Each thread takes one row of one block, and leaves its levels there.
void transform_rows(uint strip, uint thread) {
  const uint y = thread % kTileSide;
  const uint x = thread / kTileSide * 8;
  int values[8];
  [unroll] for (uint i = 0; i < 8; ++i) values[i] = samples[y][x + i];
  forward_dct(values);
  [unroll] for (uint u = 0; u < 8; ++u) {
    const uint quantiser = tables[(strip == kChromaStrip ? 64 : 0) + y % 8 * 8 + u];
    const int eighths = fraction(values[u], quantiser & 0xffff);
    const int rounding = quantiser >> 16 & 255;
    samples[y][x + u] = clamp((eighths + (eighths < 0 ? 8 - rounding : rounding)) >> 3, -128, 127);
  }
}

struct Entry {
  uint code;     // 0 if it is absent
  uint width;    // of each value in bits, and so of all eight in bytes
  uint2 halves;  // four values each
};

Entry make_entry(uint index, bool continues) {
  const uint frequency = tables[index / 4] >> 24;
  const uint x = 8 * (1 + index % 4) + frequency % 8;
  const bool relative = frequency == 0 && (index > 0 || continues);
  uint folded[8];
  uint any_bits = 0;
  [unroll] for (uint block = 0; block < 8; ++block) {
    int level = samples[8 * block + frequency / 8][x];
    if (relative) level = (level - samples[8 * block][x - 8]) << 24 >> 24;
    folded[block] = level << 1 ^ level >> 31;
    any_bits |= folded[block];
  }

  const bool ones = any_bits == 2;
  Entry entry;
  entry.width = ones ? 1 : any_bits == 0 ? 0 : firstbithigh(any_bits) + 1;
  entry.code = ones ? kPositiveOnes : entry.width;
  entry.halves = 0;
  [unroll] for (uint i = 0; i < 4; ++i) {
    entry.halves |= uint2(folded[i], folded[4 + i]) >> (ones ? 1 : 0) << i * entry.width;
  }
  return entry;
}

void count_entry(uint index, Entry entry) {
  const uint tally = entry.code == 0 ? 0 : 1 << 16 | entry.width;
  entry_tallies[index] = tally;
  if (tally == 0) return;
  InterlockedAdd(batch_tallies[index / kEntriesPerBatch], tally);
  InterlockedAdd(strip_tally, tally);
  InterlockedMax(presence_bytes, index / 8 + 1);
}

uint tally_before(uint index) {
  const uint batch = index / kEntriesPerBatch;
  uint tally = 0;
  [loop] for (uint earlier = 0; earlier < batch; ++earlier) tally += batch_tallies[earlier];
  [loop] for (uint other = batch * kEntriesPerBatch; other < index; ++other) tally += entry_tallies[other];
  return tally;
}

void put_bits(uint bit, uint bits) {
  InterlockedOr(coded[bit / 32], bits << bit % 32);
  const uint overflow = bits >> 1 >> (31 - bit % 32);
  if (overflow != 0) InterlockedOr(coded[bit / 32 + 1], overflow);
}

// Returns the byte at which the strip ends.
uint write_entry(uint start, uint index, Entry entry) {
  const uint codes = start + 1 + presence_bytes;
  const uint values = codes + ((strip_tally >> 16) + 1) / 2;
  if (index == 0) put_bits(8 * start, presence_bytes);
  if (entry.code != 0) {
    const uint before = tally_before(index);
    const uint first_bit = 8 * (values + (before & 0xffff));
    put_bits(8 * (start + 1) + index, 1);
    put_bits(8 * codes + 4 * (before >> 16), entry.code);
    put_bits(first_bit, entry.halves.x);
    put_bits(first_bit + 4 * entry.width, entry.halves.y);
  }
  return values + (strip_tally & 0xffff);
}

[numthreads(kThreads, 1, 1)]
void encode(uint2 group : SV_GroupID, uint thread : SV_GroupIndex) {
  const uint2 tile = first_tile + group;
  if (!is_coded(tile)) {
    if (thread == 0) slots.Store(slot_of(tile), 0);
    return;
  }
  const bool continues = group.x > 0 && tile.x % kRunTiles != 0 && is_coded(tile - uint2(1, 0));
  if (thread < 128) tables[thread] = quantisers[thread / 4][thread % 4];
  [loop] for (uint cleared = thread; cleared < kMaxTileWords; cleared += kThreads) coded[cleared] = 0;

  uint length = 0;
  [loop] for (uint strip = 0; strip < 3; ++strip) {
    transform_columns(tile * kTileSide, strip, thread);
    GroupMemoryBarrierWithGroupSync();

    transform_rows(strip, thread);
    if (thread < kEntries / kEntriesPerBatch) batch_tallies[thread] = 0;
    if (thread == 0) strip_tally = presence_bytes = 0;
    GroupMemoryBarrierWithGroupSync();

    Entry entry = (Entry)0;
    if (thread < kEntries) {
      // The right luma strip always continues the left one.
      entry = make_entry(thread, continues || strip == 1);
      count_entry(thread, entry);
    }
    GroupMemoryBarrierWithGroupSync();

    length = write_entry(length, thread, entry);
  }
  GroupMemoryBarrierWithGroupSync();

  if (thread == 0) slots.Store(slot_of(tile), length | (continues ? kContinues : 0));
  [loop] for (uint word = thread; 4 * word < length; word += kThreads) {
    slots.Store(slot_of(tile) + 4 + 4 * word, coded[word]);
  }
}
