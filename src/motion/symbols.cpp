#include "motion/symbols.hpp"

#include <algorithm>
#include <bit>
#include <cassert>

#include "motion/motion_format.hpp"

namespace framewire::codec {
namespace {

constexpr int kStripRows = 8;
constexpr int kRanks = 64;
// A field of a symbol that has its greatest value is followed, in a stream of its own, by the rest of its
// value.
constexpr int kFullNibble = 15;
constexpr int kFullMagnitude = 7;

// The streams: blocks by their neighbours' counts, levels by what is left of their block, and the rests.
constexpr int kBlockStreamsPerPlane = 5;
constexpr int kLevelStreamsPerPlane = 8;
constexpr int kFirstLevelStream = 2 * kBlockStreamsPerPlane;
constexpr int kMeanRests = kFirstLevelStream + 2 * kLevelStreamsPerPlane;
constexpr int kCountRests = kMeanRests + 1;
constexpr int kLevelRests = kMeanRests + 2;
static_assert(kLevelRests + 1 == kSymbolStreams);

// As in Motion, 0, -1, 1, -2 and so on are folded into 0, 1, 2, 3. Values wrap to a signed byte.
int folded(int value) {
  const auto wrapped = static_cast<std::int8_t>(value);
  return (wrapped * 2 ^ wrapped >> 7) & 255;
}
int unfolded(int field) { return field >> 1 ^ -(field & 1); }

int level_stream(int plane, int levels_left, int last_rank) {
  const int few_or_many =
      std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(levels_left))), 4) - 1;
  return kFirstLevelStream + plane * kLevelStreamsPerPlane + few_or_many + (last_rank < 2 ? 0 : 4);
}

// What the column of blocks on the left, and the blocks above, tell about a block of one plane. Writer and
// reader keep the same.
class Neighbours {
 public:
  explicit Neighbours(int plane) : plane_(plane) {}

  int plane() const { return plane_; }
  int block_stream(int row) const {
    const int count = is_top(row) ? counts_[row] : (counts_[row] + counts_[row - 1] + 1) / 2;
    return plane_ * kBlockStreamsPerPlane +
           std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(count))), 4);
  }
  int left_mean(int row) const { return means_[row]; }
  int predicted_mean(int row) const {
    const int left = means_[row];
    if (is_top(row)) return left;
    // As in JPEG-LS, a slope is continued and an edge is not.
    const int above = means_[row - 1];
    return std::clamp(left + change_above_, std::min(left, above), std::max(left, above));
  }
  void set(int row, int mean, int count) {
    change_above_ = mean - means_[row];
    means_[row] = mean;
    counts_[row] = count;
  }

 private:
  // A chroma strip has four rows of Co above four of Cg.
  bool is_top(int row) const { return row == 0 || (plane_ == 1 && row == kStripRows / 2); }

  int plane_;
  std::array<int, kStripRows> means_{};
  std::array<int, kStripRows> counts_{};
  int change_above_ = 0;
};

int plane_of_strip(int strip) { return strip % 3 == 2 ? 1 : 0; }

// The levels of one block that are not zero, by rank.
struct Block {  // NOLINT(*-member-init): only the first `count` levels are read
  struct Level {
    std::uint8_t rank;
    std::uint8_t field;  // folded
  };

  int mean_field = 0;
  int count = 0;
  std::array<Level, kRanks> levels;
};
using StripBlocks = std::array<std::array<Block, kStripRows>, kStripColumns>;

// The strip comes from our own encoder or from a GPU, whose mistake must only not reach outside the bytes.
void read_blocks(ByteReader& in, StripBlocks& blocks) {
  for (auto& column : blocks) {
    for (Block& block : column) block.mean_field = block.count = 0;
  }
  const ByteSpan present = in.bytes(std::min<std::size_t>(in.u8(), kStripEntries / 8));
  std::size_t entries = 0;
  for (const std::uint8_t byte : present) entries += std::popcount(byte);
  const ByteSpan codes = in.bytes((entries + 1) / 2);

  std::size_t next_code = 0;
  for (std::size_t byte = 0; byte < present.size(); ++byte) {
    for (unsigned bits = present[byte]; bits != 0; bits &= bits - 1, ++next_code) {
      const auto entry = static_cast<int>(8 * byte) + std::countr_zero(bits);
      const int code = codes[next_code / 2] >> next_code % 2 * 4 & 15;
      const int width = code >= kPositiveOnes ? 1 : code;
      std::uint64_t fields = 0;
      int shift = 0;
      for (const std::uint8_t value : in.bytes(width))
        fields |= std::uint64_t{value} << std::exchange(shift, shift + 8);

      const auto rank = static_cast<std::uint8_t>(entry / kStripColumns);
      for (Block& block : blocks[entry % kStripColumns]) {
        const auto field =
            static_cast<std::uint8_t>((fields & ((1U << width) - 1)) << (code >= kPositiveOnes ? 1 : 0));
        fields >>= width;
        if (rank == 0) {
          block.mean_field = field;
        } else {
          block.levels[block.count] = {rank, field};
          block.count += field != 0 ? 1 : 0;
        }
      }
    }
  }
}

int write_field(int value, int full, ByteWriter& rests) {
  if (value >= full) rests.u8(value - full);
  return std::min(value, full);
}

int read_field(int field, int full, ByteReader& rests) { return field == full ? field + rests.u8() : field; }

void write_levels(const Block& block, int plane, SymbolWriters& symbols) {
  int last_rank = 0;
  for (int index = 0; index < block.count; ++index) {
    const auto [rank, field] = block.levels[index];
    const int run = write_field(rank - last_rank - 1, kFullNibble, symbols[kLevelRests]);
    const int magnitude = write_field((field - 1) / 2, kFullMagnitude, symbols[kLevelRests]);
    symbols[level_stream(plane, block.count - index, last_rank)].u8(run << 4 | magnitude << 1 | (field & 1));
    last_rank = rank;
  }
}

// The entries of a strip, each as eight folded bytes with the top block's lowest.
using WideEntries = std::array<std::uint64_t, kStripEntries>;

// Returns the highest rank that has a level.
int read_levels(SymbolReaders symbols, int count, int plane, Point block, WideEntries& entries) {
  int rank = 0;
  for (int left = count; left > 0; --left) {
    const int symbol = symbols[level_stream(plane, left, rank)].u8();
    rank += 1 + read_field(symbol >> 4, kFullNibble, symbols[kLevelRests]);
    const int field =
        2 * read_field(symbol >> 1 & 7, kFullMagnitude, symbols[kLevelRests]) + 2 - (symbol & 1);
    if (rank >= kRanks || field > 255) throw ProtocolError("a compressed block has an impossible level");
    entries[rank * kStripColumns + block.x] |= static_cast<std::uint64_t>(field) << 8 * block.y;
  }
  return rank;
}

// Every entry takes the full width, since these bytes go no further than the decoder. Leaves the entries
// zero.
void write_wide_strip(WideEntries& entries, int highest_rank, ByteWriter& out) {
  constexpr std::uint8_t kTwoFullWidths = 0x88;
  const int mask_bytes = highest_rank / 2 + 1;
  const std::span<std::uint64_t> used = std::span(entries).first(std::size_t{8} * mask_bytes);
  std::uint8_t* const present = out.u8(mask_bytes).extend(mask_bytes);
  std::fill_n(present, mask_bytes, 0);
  std::size_t count = 0;
  for (std::size_t index = 0; index < used.size(); ++index) {
    const std::uint64_t entry = std::exchange(used[index], 0);
    present[index / 8] |= (entry != 0 ? 1 : 0) << index % 8;
    used[count] = entry;
    count += entry != 0 ? 1 : 0;
  }
  std::fill_n(out.extend((count + 1) / 2), (count + 1) / 2, kTwoFullWidths);
  static_assert(std::endian::native == std::endian::little);
  std::copy_n(reinterpret_cast<const std::uint8_t*>(used.data()), 8 * count, out.extend(8 * count));
  std::fill_n(used.begin(), count, 0);
}

}  // namespace

std::size_t strips_to_symbols(ByteSpan strips, int mean_step, SymbolWriters& symbols) {
  assert(mean_step == 1 || mean_step == 2);
  std::array planes{Neighbours(0), Neighbours(1)};
  std::array<std::array<std::int8_t, kStripRows>, 2> true_means{};
  StripBlocks blocks;
  ByteReader in(strips);
  std::size_t most_bytes = 0;
  for (int strip = 0; in.remaining() > 0; ++strip) {
    const std::size_t bytes_before = in.remaining();
    read_blocks(in, blocks);
    // No entry takes less than one byte here, or more than eight and a half there, and four of means may be
    // new.
    most_bytes += std::min(9 * (bytes_before - in.remaining() + kStripColumns), kMaxStripBytes);
    Neighbours& neighbours = planes.at(plane_of_strip(strip));
    for (const auto& column : blocks) {
      for (int row = 0; row < kStripRows; ++row) {
        const Block& block = column[row];
        std::int8_t& mean = true_means.at(neighbours.plane())[row];
        mean = static_cast<std::int8_t>(mean + unfolded(block.mean_field));
        const int predicted = neighbours.predicted_mean(row);
        const int steps = mean_step == 1 ? mean - predicted : (mean - predicted) / 2;
        const int count = write_field(block.count, kFullNibble, symbols[kCountRests]);
        symbols[neighbours.block_stream(row)].u8(
            count << 4 | write_field(folded(steps), kFullNibble, symbols[kMeanRests]));
        neighbours.set(row, predicted + steps * mean_step, block.count);
        write_levels(block, neighbours.plane(), symbols);
      }
    }
  }
  return most_bytes;
}

void symbols_to_strips(SymbolReaders symbols, int width, int mean_step, ByteWriter& out) {
  std::array planes{Neighbours(0), Neighbours(1)};
  WideEntries entries{};
  for (int strip = 0; strip < 3 * ceil_div(width, kTileSide); ++strip) {
    Neighbours& neighbours = planes.at(plane_of_strip(strip));
    int highest_rank = 0;
    for_each_point({0, 0, kStripRows, kStripColumns}, [&](Point place) {
      const auto [row, column] = place;
      const int symbol = symbols[neighbours.block_stream(row)].u8();
      const int count = read_field(symbol >> 4, kFullNibble, symbols[kCountRests]);
      const int steps = unfolded(read_field(symbol & 15, kFullNibble, symbols[kMeanRests]));
      const auto mean = static_cast<std::int8_t>(neighbours.predicted_mean(row) + steps * mean_step);
      entries[column] |= static_cast<std::uint64_t>(folded(mean - neighbours.left_mean(row))) << 8 * row;
      neighbours.set(row, mean, count);
      highest_rank =
          std::max(highest_rank, read_levels(symbols, count, neighbours.plane(), {column, row}, entries));
    });
    write_wide_strip(entries, highest_rank, out);
  }
}

}  // namespace framewire::codec
