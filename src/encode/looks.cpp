#include "encode/looks.hpp"

#include <cstdlib>

namespace framewire {
namespace {

constexpr int kSamples = 8;
constexpr int kSamplePx = 24;
// Two samples settle most of a photo.
constexpr int kFirstSamples = 2;
// Neighbours whose greens differ by no more than this differ gently.
constexpr int kGentleStep = 6;
// Where fewer than one pair in this many is equal, the pixels show no interface.
constexpr int kPairsPerEqual = 5;

// Where a sample starts. Steps that share no factor with kSamples spread even the first few over the pixels.
Point sample_at(Size size, int index) {
  constexpr int kColumnStep = 3;
  constexpr int kRowStep = 5;
  const int column = index * kColumnStep % kSamples;
  const int row = index * kRowStep % kSamples;
  return {std::max(0, size.width - kSamplePx) * column / (kSamples - 1),
          size.height < kSamples ? index : (2 * row + 1) * size.height / (2 * kSamples)};
}

int green_of(Pixel pixel) { return static_cast<int>(pixel >> 8 & 255); }

}  // namespace

bool looks_like_photo(ImageView pixels) {
  const int width = std::min(pixels.size.width, kSamplePx);
  int equal = 0;
  int gentle = 0;
  int pairs = 0;
  for (int i = 0; i < std::min(pixels.size.height, kSamples); ++i) {
    const Pixel* run = pixels.at(sample_at(pixels.size, i));
    for (int x = 1; x < width; ++x) {
      const bool same = ((run[x] ^ run[x - 1]) & kColourMask) == 0;
      equal += static_cast<int>(same);
      gentle += static_cast<int>(!same && std::abs(green_of(run[x]) - green_of(run[x - 1])) <= kGentleStep);
    }
    pairs += width - 1;
    if (i + 1 == kFirstSamples && 2 * gentle > pairs) return true;
  }
  const int sharp = pairs - equal - gentle;
  return kPairsPerEqual * equal < pairs || gentle > sharp;
}

void prefetch_samples(ImageView pixels) {
  for (int i = 0; i < kFirstSamples; ++i) {
    for (const int x : {0, kCacheLinePx, kSamplePx - 1})
      prefetch(pixels, sample_at(pixels.size, i) + Point{x, 0});
  }
}

}  // namespace framewire
