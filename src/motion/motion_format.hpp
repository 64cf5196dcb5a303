#pragma once

#include <array>
#include <cstdint>

#include "base/bytes.hpp"
#include "image/image.hpp"
#include "motion/step.hpp"

// What the plain and the SIMD motion codec have in common.
//
// A tile of 64x64 pixels is three strips of 32x64 samples: left luma, right luma, and Co above Cg. A strip is
// four columns of eight stacked blocks. An entry is one coefficient of the eight blocks of one column, so it
// is what 128 bits of any vector hold, and the format does not depend on the vector's width.
namespace framewire::codec {

inline constexpr int kStripWidth = 32;
inline constexpr int kStripColumns = 4;
inline constexpr int kStripEntries = 64 * kStripColumns;
inline constexpr std::size_t kMaxStripBytes = 1 + kStripEntries / 8 + kStripEntries / 2 + kStripEntries * 8;

// Codes 1 to 8 are bit widths. This code says that all values are 0 or +1, which then take one bit each.
inline constexpr int kPositiveOnes = 9;

// Element 8v + u is the position in the stream of the coefficient with vertical frequency v and horizontal
// frequency u.
inline constexpr std::array<std::uint8_t, 64> kZigzagRank = [] {
  std::array<std::uint8_t, 64> ranks{};
  std::uint8_t rank = 0;
  for (int diagonal = 0; diagonal < 15; ++diagonal) {
    for (int v = 0; v < 8; ++v) {
      if (diagonal - v >= 0 && diagonal - v < 8) ranks[8 * v + diagonal - v] = rank++;
    }
  }
  return ranks;
}();

// The tables are indexed as kZigzagRank is. The transform leaves each coefficient scaled by its gain, and the
// tables undo that too.
struct Quantiser {
  explicit Quantiser(int step);

  std::array<std::int16_t, 64> multiplier{};
  // The encoder multiplies by `reciprocal` to get eighths of a step, adds `rounding` to their magnitude, and
  // then drops the eighths.
  std::array<std::int16_t, 64> reciprocal{};
  std::array<std::int16_t, 64> rounding{};
};

struct Quantisers {
  Quantiser luma;
  Quantiser chroma;
};

// An error in one chroma sample shows in four pixels.
constexpr int chroma_step(int step) { return std::max(kFinestStep, step * 5 / 8); }

// Write and read the two steps that begin a piece.
Quantisers write_steps(int step, ByteWriter& out);
Quantisers read_steps(ByteReader& in);

// Copies a tile at the edge of a piece into a whole one, repeating its last column and row.
void pad_tile(ImageView part, MutableImageView whole);

}  // namespace framewire::codec
