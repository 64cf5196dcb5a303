// Turns pixels into quantised entries, and back. motion.cpp includes this file in each SIMD target's
// namespace.

using Samples = hn::CappedTag<std::int16_t, kStripWidth>;
using Unsigned = hn::RebindToUnsigned<Samples>;
using Levels = hn::Rebind<std::int8_t, Samples>;
using Value = hn::Vec<Samples>;
constexpr int kLanes = static_cast<int>(hn::MaxLanes(Samples()));

HWY_INLINE Value all(int number) { return hn::Set(Samples(), static_cast<std::int16_t>(number)); }
HWY_INLINE Value fraction(Value value, int factor) { return hn::MulHigh(value, all(factor)); }

#include "motion/dct-inl.h"

struct alignas(64) Strip {
  std::int16_t at[kTileSide][kStripWidth];
};

// Left luma, right luma, and Co above Cg.
using Strips = Strip[3];

template <typename Lane>
HWY_INLINE void interleave(Value a, Value b, Value& lower, Value& upper) {
  const hn::Repartition<Lane, Samples> d;
  lower = hn::BitCast(Samples(), hn::InterleaveLower(d, hn::BitCast(d, a), hn::BitCast(d, b)));
  upper = hn::BitCast(Samples(), hn::InterleaveUpper(d, hn::BitCast(d, a), hn::BitCast(d, b)));
}

// Transposes the 8x8 samples in each 128 bits of the vectors.
HWY_INLINE void transpose(Value (&x)[8]) {
  Value a[8], b[8];
  for (const int i : {0, 2, 4, 6}) interleave<std::uint16_t>(x[i], x[i + 1], a[i], a[i + 1]);
  for (const int i : {0, 4}) {
    interleave<std::uint32_t>(a[i], a[i + 2], b[i], b[i + 1]);
    interleave<std::uint32_t>(a[i + 1], a[i + 3], b[i + 2], b[i + 3]);
  }
  for (const int i : {0, 1, 2, 3}) interleave<std::uint64_t>(b[i], b[i + 4], x[2 * i], x[2 * i + 1]);
}

struct Chroma {
  Value co, cg;
};

// Stores the luma of a vector of pixels, and returns their chroma at full resolution.
HWY_INLINE Chroma split_colours(const Pixel* pixels, std::int16_t* luma) {
  const Unsigned d;
  const hn::Repartition<Pixel, Samples> whole;
  const auto first = hn::BitCast(d, hn::LoadU(whole, pixels));
  const auto second = hn::BitCast(d, hn::LoadU(whole, pixels + kLanes / 2));
  const auto green_blue = hn::ConcatEven(d, second, first);
  const Value blue = hn::And(hn::BitCast(Samples(), green_blue), all(255));
  const Value green = hn::BitCast(Samples(), hn::ShiftRight<8>(green_blue));
  const Value red = hn::And(hn::BitCast(Samples(), hn::ConcatOdd(d, second, first)), all(255));
  const Value purple = red + blue;
  hn::Store(hn::ShiftRight<1>(purple) + green - all(255), Samples(), luma);
  return {red - blue, green + green - purple};
}

HWY_INLINE Value add_neighbours(Value left, Value right) {
  return hn::ConcatEven(Samples(), right, left) + hn::ConcatOdd(Samples(), right, left);
}

// `tile` must be 64 pixels wide. If it has fewer than 64 rows, its last row is repeated.
HWY_INLINE void to_strips(ImageView tile, Strips& strips) {
  for (int y = 0; y < kTileSide; y += 2) {
    const Pixel* upper = tile.row(std::min(y, tile.size.height - 1));
    const Pixel* lower = tile.row(std::min(y + 1, tile.size.height - 1));
    const auto split_two_rows = [&](int x) HWY_ATTR {
      Strip& luma = strips[x / kStripWidth];
      const Chroma above = split_colours(upper + x, &luma.at[y][x % kStripWidth]);
      const Chroma below = split_colours(lower + x, &luma.at[y + 1][x % kStripWidth]);
      return Chroma{above.co + below.co, above.cg + below.cg};
    };
    for (int x = 0; x < kTileSide; x += 2 * kLanes) {
      const Chroma left = split_two_rows(x);
      const Chroma right = split_two_rows(x + kLanes);
      hn::Store(hn::ShiftRight<2>(add_neighbours(left.co, right.co) + all(2)), Samples(),
                &strips[2].at[y / 2][x / 2]);
      hn::Store(hn::ShiftRight<3>(add_neighbours(left.cg, right.cg) + all(4)), Samples(),
                &strips[2].at[32 + y / 2][x / 2]);
    }
  }
}

// Reorders 64-bit quarters so that interleaving, which works within 128 bits, fills two vectors in order.
HWY_INLINE Value prepare_interleave(Value value) {
  constexpr int kQuarters = kLanes / 4;
  if constexpr (kQuarters == 2) return value;
  alignas(64) static constexpr auto kOrder = [] {
    std::array<std::int32_t, 2 * kQuarters> order{};
    for (int i = 0; i < 2 * kQuarters; ++i) order[i] = i / 4 * 2 + i % 2 + i / 2 % 2 * kQuarters;
    return order;
  }();
  const hn::Repartition<std::int32_t, Samples> d;
  return hn::BitCast(Samples(),
                     hn::TableLookupLanes(hn::BitCast(d, value), hn::SetTableIndices(d, kOrder.data())));
}

// What chroma adds to luma for each channel.
struct Tint {
  Value red, green, blue;
};

HWY_INLINE void join_colours(const std::int16_t* luma_row, const Tint& tint, Pixel* pixels) {
  const Value luma = hn::Load(Samples(), luma_row);
  const auto level = [&](Value added) HWY_ATTR {
    return hn::Min(hn::Max(hn::ShiftRight<5>(luma + added), all(0)), all(255));
  };
  const Value green_blue = prepare_interleave(hn::Or(hn::ShiftLeft<8>(level(tint.green)), level(tint.blue)));
  const Value opaque_red = prepare_interleave(hn::Or(all(0xff00), level(tint.red)));
  Value first, second;
  interleave<std::uint16_t>(green_blue, opaque_red, first, second);
  const hn::Repartition<Pixel, Samples> whole;
  hn::StoreU(hn::BitCast(whole, first), whole, pixels);
  hn::StoreU(hn::BitCast(whole, second), whole, pixels + kLanes / 2);
}

// `tile` is 64 pixels wide.
HWY_INLINE void to_pixels(const Strips& strips, MutableImageView tile) {
  for (int y = 0; y < tile.size.height; y += 2) {
    for (int x = 0; x < kTileSide; x += 2 * kLanes) {
      const Value co = prepare_interleave(hn::Load(Samples(), &strips[2].at[y / 2][x / 2]));
      const Value cg = prepare_interleave(hn::Load(Samples(), &strips[2].at[32 + y / 2][x / 2]));
      const Value grey = all(4096);
      const Tint half{grey + co - cg, grey + cg, grey - co - cg};
      Tint tints[2];
      interleave<std::uint16_t>(half.red, half.red, tints[0].red, tints[1].red);
      interleave<std::uint16_t>(half.green, half.green, tints[0].green, tints[1].green);
      interleave<std::uint16_t>(half.blue, half.blue, tints[0].blue, tints[1].blue);
      for (int row = y; row < std::min(y + 2, tile.size.height); ++row) {
        for (const int i : {0, 1}) {
          const int column = x + i * kLanes;
          join_colours(&strips[column / kStripWidth].at[row][column % kStripWidth], tints[i],
                       tile.row(row) + column);
        }
      }
    }
  }
}

// Where the levels of one frequency begin, for the blocks from sample `x` on.
HWY_INLINE int level_offset(int frequency, int x) { return kZigzagRank[frequency] * kStripWidth + x; }

template <void (&kDct)(Value (&)[8])>
HWY_INLINE void transform_columns(Strip& strip, int x, Prefetcher& prefetcher) {
  for (int top = 0; top < kTileSide; top += 8) {
    Value rows[8];
    for (int y = 0; y < 8; ++y) rows[y] = hn::Load(Samples(), &strip.at[top + y][x]);
    kDct(rows);
    for (int y = 0; y < 8; ++y) hn::Store(rows[y], Samples(), &strip.at[top + y][x]);
    prefetcher.step();
  }
}

// `levels` are the bytes of a strip's entries.
HWY_INLINE void quantise(Strip& strip, const Quantiser& quantiser, std::int8_t* HWY_RESTRICT levels,
                         Prefetcher& prefetcher) {
  for (int x = 0; x < kStripWidth; x += kLanes) {
    transform_columns<forward_dct>(strip, x, prefetcher);
    for (int v = 0; v < 8; ++v) {
      // Row v of eight stacked blocks; after the transpose each lane is one block.
      Value values[8];
      for (int block = 0; block < 8; ++block)
        values[block] = hn::Load(Samples(), &strip.at[8 * block + v][x]);
      transpose(values);
      forward_dct(values);
      for (int u = 0; u < 8; ++u) {
        const int frequency = 8 * v + u;
        const Value eighths = fraction(values[u], quantiser.reciprocal[frequency]);
        const Value rounding = all(quantiser.rounding[frequency]);
        const Value rounded = hn::IfThenElse(eighths < all(0), all(8) - rounding, rounding) + eighths;
        hn::Store(hn::DemoteTo(Levels(), hn::ShiftRight<3>(rounded)), Levels(),
                  levels + level_offset(frequency, x));
      }
      prefetcher.step();
    }
  }
}

HWY_INLINE void dequantise(const std::int8_t* HWY_RESTRICT levels, const Quantiser& quantiser, Strip& strip,
                           Prefetcher& prefetcher) {
  for (int x = 0; x < kStripWidth; x += kLanes) {
    for (int v = 0; v < 8; ++v) {
      Value values[8];
      for (int u = 0; u < 8; ++u) {
        const int frequency = 8 * v + u;
        values[u] = hn::PromoteTo(Samples(), hn::Load(Levels(), levels + level_offset(frequency, x))) *
                    all(quantiser.multiplier[frequency]);
      }
      inverse_dct(values);
      transpose(values);
      for (int block = 0; block < 8; ++block)
        hn::Store(values[block], Samples(), &strip.at[8 * block + v][x]);
      prefetcher.step();
    }
    transform_columns<inverse_dct>(strip, x, prefetcher);
  }
}
