#include "motion/motion.hpp"

#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "motion/motion_format.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "motion/motion.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace framewire::codec::HWY_NAMESPACE {

#if HWY_TARGET == HWY_SCALAR

void encode_piece(ImageView piece, int step, ByteWriter& out) { encode_motion_plainly(piece, step, out); }
void decode_piece(ByteSpan data, MutableImageView piece) { decode_motion_plainly(data, piece); }

#else
namespace hn = hwy::HWY_NAMESPACE;

// A tile is 64 short runs of memory, too many for the CPU to foresee. This class spreads the prefetches for
// one tile evenly over the time in which another is transformed, since a CPU drops prefetches that come
// faster than memory answers.
class Prefetcher {
 public:
  Prefetcher(ImageView piece, int x)
      : first_(piece.data + std::min(x, piece.size.width)),
        stride_px_(piece.stride_px),
        lines_(x < piece.size.width ? piece.size.height * kLinesPerRow : 0) {}

  HWY_INLINE void step() {
    if (line_ >= lines_) return;
    for (unsigned i = 0; i < kLinesPerStep; ++i, ++line_) {
      hwy::Prefetch(first_ + static_cast<std::ptrdiff_t>(line_ / kLinesPerRow) * stride_px_ +
                    line_ % kLinesPerRow * kCacheLinePx);
    }
  }

 private:
  static constexpr unsigned kLinesPerRow = kTileSide / kCacheLinePx;
  // Each of three strips takes 16 steps for each vector across it.
  static constexpr unsigned kSteps =
      3 * 16 * kStripWidth / hn::MaxLanes(hn::CappedTag<std::int16_t, kStripWidth>());
  static constexpr unsigned kLinesPerStep = ceil_div(kTileSide * kLinesPerRow, kSteps);

  const Pixel* first_;
  std::ptrdiff_t stride_px_;
  unsigned lines_;
  unsigned line_ = 0;
};

#include "motion/motion_packing-inl.h"
#include "motion/motion_transform-inl.h"

// add_bytes() and subtract_bytes() work on the eight bytes of a word separately, and each byte wraps.
constexpr std::uint64_t kSigns = 0x8080808080808080;
HWY_INLINE std::uint64_t add_bytes(std::uint64_t a, std::uint64_t b) {
  return ((a & ~kSigns) + (b & ~kSigns)) ^ ((a ^ b) & kSigns);
}
HWY_INLINE std::uint64_t subtract_bytes(std::uint64_t a, std::uint64_t b) {
  return ((a | kSigns) - (b & ~kSigns)) ^ ((a ^ ~b) & kSigns);
}

// The working memory for one piece, about 32 kB.
struct Scratch {  // NOLINT(*-member-init): every part is written before it is read
  Strips strips;
  Entries entries;
  Pixel edge_pixels[kTileSide * kTileSide];
  // Block means are sent relative to the column on their left, for luma and for chroma.
  std::uint64_t means[2] = {};

  std::int8_t* levels() { return reinterpret_cast<std::int8_t*>(entries.at); }
  MutableImageView edge() { return {edge_pixels, kTileSide, {kTileSide, kTileSide}}; }
};

void encode_piece(ImageView piece, int step, ByteWriter& out) {
  const Quantisers quantisers = write_steps(step, out);
  Scratch scratch;
  for (int x = 0; x < piece.size.width; x += kTileSide) {
    ImageView tile = piece.crop(intersection(piece.bounds(), {x, 0, kTileSide, kTileSide}));
    if (tile.size.width < kTileSide) {
      pad_tile(tile, scratch.edge());
      tile = scratch.edge();
    }
    to_strips(tile, scratch.strips);

    Prefetcher prefetcher(piece, x + kTileSide);
    const std::size_t start = out.size();
    std::uint8_t* const first = out.extend(3 * kMaxStripBytes + 16);
    std::uint8_t* end = first;
    for (int strip = 0; strip < 3; ++strip) {
      quantise(scratch.strips[strip], strip < 2 ? quantisers.luma : quantisers.chroma, scratch.levels(),
               prefetcher);
      for (std::uint64_t& means : std::span(scratch.entries.at, kStripColumns)) {
        const std::uint64_t left = scratch.means[strip / 2];
        scratch.means[strip / 2] = means;
        means = subtract_bytes(means, left);
      }
      end = write_entries(scratch.entries, end);
    }
    out.truncate(start + (end - first));
  }
}

// read_entries() reads ahead, so near the end of the data it gets a copy with padding behind it.
HWY_INLINE void read_strip(ByteReader& in, Entries& entries) {
  std::uint8_t padded[kMaxStripBytes + 8];
  const ByteSpan rest = ByteReader(in).bytes(in.remaining());
  const std::uint8_t* first = rest.data();
  if (rest.size() < sizeof padded) {
    std::fill(std::ranges::copy(rest, padded).out, std::end(padded), 0x11);
    first = padded;
  }
  in.bytes(read_entries(first, entries) - first);
}

void decode_piece(ByteSpan data, MutableImageView piece) {
  ByteReader in(data);
  const Quantisers quantisers = read_steps(in);
  Scratch scratch;
  for (int x = 0; x < piece.size.width; x += kTileSide) {
    Prefetcher prefetcher(piece, x);
    for (int strip = 0; strip < 3; ++strip) {
      read_strip(in, scratch.entries);
      for (std::uint64_t& means : std::span(scratch.entries.at, kStripColumns)) {
        means = add_bytes(means, scratch.means[strip / 2]);
        scratch.means[strip / 2] = means;
      }
      dequantise(scratch.levels(), strip < 2 ? quantisers.luma : quantisers.chroma, scratch.strips[strip],
                 prefetcher);
    }

    const MutableImageView tile = piece.crop(intersection(piece.bounds(), {x, 0, kTileSide, kTileSide}));
    const bool whole = tile.size.width == kTileSide;
    to_pixels(scratch.strips, whole ? tile : scratch.edge());
    if (!whole) copy_pixels(scratch.edge().crop(tile.bounds()), tile);
  }
}

#endif
}  // namespace framewire::codec::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framewire::codec {

HWY_EXPORT(encode_piece);
HWY_EXPORT(decode_piece);

void encode_motion(ImageView piece, int step, ByteWriter& out) {
  assert(piece.size.height <= kTileSide && step >= kFinestStep && step <= kCoarsestStep);
  HWY_DYNAMIC_DISPATCH(encode_piece)(piece, step, out);
}

void decode_motion(ByteSpan data, MutableImageView piece) { HWY_DYNAMIC_DISPATCH(decode_piece)(data, piece); }

}  // namespace framewire::codec
#endif
