#include <hwy/base.h>

#include <algorithm>
#include <bit>
#include <utility>
#include <vector>

#include "motion/motion.hpp"
#include "motion/motion_format.hpp"

namespace framewire::codec {
namespace {

// Wrapping 32-bit sums agree with 16-bit ones in their low half, so only products need to narrow.
using Value = int;
Value fraction(Value value, int factor) { return static_cast<std::int16_t>(value) * factor >> 16; }

#include "motion/dct-inl.h"

using Strip = std::array<std::array<Value, kStripWidth>, kTileSide>;
using Entry = std::array<std::int8_t, 8>;
using Entries = std::array<Entry, kStripEntries>;

// Transforms every block of the strip along its columns, or along its rows.
void transform(Strip& strip, void (*dct)(Value (&)[8]), bool columns) {
  for (int y = 0; y < kTileSide; y += columns ? 8 : 1) {
    for (int x = 0; x < kStripWidth; x += columns ? 1 : 8) {
      const auto sample = [&](int i) -> Value& { return columns ? strip[y + i][x] : strip[y][x + i]; };
      Value values[8];
      for (int i = 0; i < 8; ++i) values[i] = sample(i);
      dct(values);
      for (int i = 0; i < 8; ++i) sample(i) = static_cast<std::int16_t>(values[i]);
    }
  }
}

// Visits each coefficient with its frequency and its place among the entries.
template <typename Visit>
void for_each_coefficient(Strip& strip, Entries& entries, Visit visit) {
  for (int y = 0; y < kTileSide; ++y) {
    for (int x = 0; x < kStripWidth; ++x) {
      const int frequency = y % 8 * 8 + x % 8;
      visit(strip[y][x], frequency, entries[kZigzagRank[frequency] * kStripColumns + x / 8][y / 8]);
    }
  }
}

void write_entries(const Entries& entries, ByteWriter& out) {
  std::vector<std::uint8_t> present;
  std::vector<std::uint8_t> codes;
  ByteWriter values;
  for (int index = 0, count = 0; index < kStripEntries; ++index) {
    std::array<std::uint64_t, 8> folded{};
    std::uint64_t any = 0;
    for (int i = 0; i < 8; ++i)
      any |= folded[i] = entries[index][i] < 0 ? -2 * entries[index][i] - 1 : 2 * entries[index][i];
    if (any == 0) continue;

    const bool ones = any == 2;
    const int width = ones ? 1 : static_cast<int>(std::bit_width(any));
    present.resize(index / 8 + 1);
    present.back() |= 1 << index % 8;
    codes.resize(count / 2 + 1);
    codes.back() |= (ones ? kPositiveOnes : width) << count++ % 2 * 4;
    std::uint64_t bits = 0;
    for (int i = 0; i < 8; ++i) bits |= (ones ? folded[i] / 2 : folded[i]) << i * width;
    for (int i = 0; i < width; ++i) values.u8(bits >> 8 * i & 255);
  }
  out.u8(present.size()).bytes(present).bytes(codes).bytes(values.span());
}

Entries read_entries(ByteReader& in) {
  const ByteSpan present = in.bytes(in.u8());
  if (present.size() > kStripEntries / 8) throw ProtocolError("a motion piece has too many entries");
  std::vector<int> indices;
  for (int index = 0; index < 8 * std::ssize(present); ++index) {
    if ((present[index / 8] >> index % 8 & 1) != 0) indices.push_back(index);
  }

  Entries entries{};
  const ByteSpan codes = in.bytes((indices.size() + 1) / 2);
  for (std::size_t n = 0; n < indices.size(); ++n) {
    const int code = codes[n / 2] >> n % 2 * 4 & 15;
    if (code == 0 || code > kPositiveOnes) throw ProtocolError("a motion piece has an unknown width");
    const int width = code == kPositiveOnes ? 1 : code;
    std::uint64_t bits = 0;
    for (int i = 0; i < width; ++i) bits |= std::uint64_t{in.u8()} << 8 * i;
    for (int i = 0; i < 8; ++i) {
      const int folded =
          static_cast<int>(bits >> i * width & ((1U << width) - 1)) * (code == kPositiveOnes ? 2 : 1);
      entries[indices[n]][i] = static_cast<std::int8_t>(folded % 2 == 0 ? folded / 2 : -(folded + 1) / 2);
    }
  }
  return entries;
}

// `means` holds the block means of the column to the left. This strip's means are sent relative to them.
void encode_strip(Strip& strip, const Quantiser& quantiser, Entry& means, ByteWriter& out) {
  transform(strip, forward_dct, true);
  transform(strip, forward_dct, false);
  Entries entries{};
  for_each_coefficient(strip, entries, [&](Value coefficient, int frequency, std::int8_t& level) {
    const int eighths = fraction(coefficient, quantiser.reciprocal[frequency]);
    const int rounding = quantiser.rounding[frequency];
    level = static_cast<std::int8_t>(
        std::clamp((eighths + (eighths < 0 ? 8 - rounding : rounding)) >> 3, -128, 127));
  });
  for (int column = 0; column < kStripColumns; ++column) {
    for (int i = 0; i < 8; ++i) {
      std::int8_t& mean = entries[column][i];
      mean = static_cast<std::int8_t>(mean - std::exchange(means[i], mean));
    }
  }
  write_entries(entries, out);
}

void decode_strip(ByteReader& in, const Quantiser& quantiser, Entry& means, Strip& strip) {
  Entries entries = read_entries(in);
  for (int column = 0; column < kStripColumns; ++column) {
    for (int i = 0; i < 8; ++i)
      means[i] = entries[column][i] = static_cast<std::int8_t>(entries[column][i] + means[i]);
  }
  for_each_coefficient(strip, entries, [&](Value& coefficient, int frequency, std::int8_t level) {
    coefficient = level * quantiser.multiplier[frequency];
  });
  transform(strip, inverse_dct, false);
  transform(strip, inverse_dct, true);
}

std::array<Strip, 3> to_strips(ImageView tile) {
  std::array<Strip, 3> strips{};
  Strip& chroma = strips[2];
  for (int y = 0; y < kTileSide; ++y) {
    for (int x = 0; x < kTileSide; ++x) {
      const Pixel pixel = *tile.at({std::min(x, tile.size.width - 1), std::min(y, tile.size.height - 1)});
      const auto red = static_cast<int>(pixel >> 16 & 255);
      const auto green = static_cast<int>(pixel >> 8 & 255);
      const auto blue = static_cast<int>(pixel & 255);
      strips[x / kStripWidth][y][x % kStripWidth] = (red + 2 * green + blue) / 2 - 255;
      chroma[y / 2][x / 2] += 2 * (red - blue);
      chroma[32 + y / 2][x / 2] += 2 * green - red - blue;
    }
  }
  for (auto& row : chroma) {
    for (Value& sum : row) sum = (sum + 4) >> 3;
  }
  return strips;
}

void to_pixels(const std::array<Strip, 3>& strips, MutableImageView tile) {
  const auto level = [](Value value) {
    return static_cast<Pixel>(std::clamp(static_cast<std::int16_t>(value) >> 5, 0, 255));
  };
  for (int y = 0; y < tile.size.height; ++y) {
    for (int x = 0; x < tile.size.width; ++x) {
      const Value luma = strips[x / kStripWidth][y][x % kStripWidth] + 4096;
      const Value co = strips[2][y / 2][x / 2];
      const Value cg = strips[2][32 + y / 2][x / 2];
      *tile.at({x, y}) =
          kOpaque | level(luma + co - cg) << 16 | level(luma + cg) << 8 | level(luma - co - cg);
    }
  }
}

}  // namespace

void encode_motion_plainly(ImageView piece, int step, ByteWriter& out) {
  const Quantisers quantisers = write_steps(step, out);
  Entry luma_means{};
  Entry chroma_means{};
  for_each_piece(piece.bounds(), {kTileSide, kTileSide}, [&](Rect tile) {
    std::array<Strip, 3> strips = to_strips(piece.crop(tile));
    encode_strip(strips[0], quantisers.luma, luma_means, out);
    encode_strip(strips[1], quantisers.luma, luma_means, out);
    encode_strip(strips[2], quantisers.chroma, chroma_means, out);
  });
}

void decode_motion_plainly(ByteSpan data, MutableImageView piece) {
  ByteReader in(data);
  const Quantisers quantisers = read_steps(in);
  Entry luma_means{};
  Entry chroma_means{};
  for_each_piece(piece.bounds(), {kTileSide, kTileSide}, [&](Rect tile) {
    std::array<Strip, 3> strips{};
    decode_strip(in, quantisers.luma, luma_means, strips[0]);
    decode_strip(in, quantisers.luma, luma_means, strips[1]);
    decode_strip(in, quantisers.chroma, chroma_means, strips[2]);
    to_pixels(strips, piece.crop(tile));
  });
}

}  // namespace framewire::codec
