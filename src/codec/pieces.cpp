#include "codec/pieces.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "codec/format.hpp"
#include "codec/motion.hpp"

namespace framewire::codec {
namespace {

// What one more piece costs, in pixels that could be sent instead.
constexpr std::int64_t kPieceCostPx = 192;
constexpr std::size_t kMaxPartsPerTile = 4;
// A transform wastes too much on anything thinner.
constexpr int kThinnestLossy = 16;
// So little photo is sent exactly at once, which saves refining it. A slow link can afford less.
constexpr std::int64_t kAlwaysExactPx = 32768;
constexpr std::int64_t kAlwaysExactOnSlowLinkPx = 4096;

constexpr int kSampleRows = 8;
constexpr int kSamplePx = 24;
// Two samples settle most of a photo.
constexpr int kFirstSamples = 2;
constexpr std::size_t kPrefetchedParts = 6;

// Where a part's sample starts. Steps of 5 and 3 in 8 spread even the first few over it.
Point sample_at(Size part, int index) {
  return {std::max(0, part.width - kSamplePx) * (index * 3 % 8) / 7,
          part.height < kSampleRows ? index : (2 * (index * 5 % 8) + 1) * part.height / 16};
}

void prefetch_samples(ImageView part) {
  for (int i = 0; i < kFirstSamples; ++i) {
    for (const int x : {0, kCacheLinePx, kSamplePx - 1})
      prefetch(part, sample_at(part.size, i) + Point{x, 0});
  }
}

// In text and interface most neighbours are equal and the others far apart. In photos they differ a little.
bool looks_like_photo(ImageView part) {
  const int width = std::min(part.size.width, kSamplePx);
  int equal = 0;
  int gentle = 0;
  int pairs = 0;
  for (int i = 0; i < std::min(part.size.height, kSampleRows); ++i) {
    const Pixel* run = part.at(sample_at(part.size, i));
    for (int x = 1; x < width; ++x) {
      const bool same = ((run[x] ^ run[x - 1]) & kColourMask) == 0;
      const int green_step = static_cast<int>(run[x] >> 8 & 255) - static_cast<int>(run[x - 1] >> 8 & 255);
      equal += static_cast<int>(same);
      gentle += static_cast<int>(!same && std::abs(green_step) <= 6);
    }
    pairs += width - 1;
    if (i + 1 == kFirstSamples && 2 * gentle > pairs) return true;
  }
  return 5 * equal < pairs || gentle > pairs - equal - gentle;
}

void append_parts(std::span<const TilePart> scraps, std::vector<TilePart>& parts) {
  Rect box;
  std::int64_t scraps_px = 0;
  for (const TilePart& scrap : scraps) {
    box = bounding(box, scrap.rect);
    scraps_px += area(scrap.rect) + kPieceCostPx;
  }
  if (area(box) <= 2 * scraps_px || scraps.size() > kMaxPartsPerTile) {
    parts.push_back({box, scraps.front().tile});
  } else {
    for (const TilePart& scrap : scraps) parts.push_back({scrap.rect, scrap.tile, false});
  }
}

// A run is parts of one row of tiles that have been joined. This is what is known of the last one.
struct Growth {
  bool allowed = true;
  std::int64_t needed_px = 0;
};

bool try_join(Piece& run, Growth& growth, const TilePart& part, Content content) {
  const bool in_next_tile = run.rect.y / kTileSide == part.tile.y / kTileSide &&
                            ceil_div(run.rect.right(), kTileSide) == part.tile.x / kTileSide;
  if (!in_next_tile || content != run.content) return false;

  const Rect joined = bounding(run.rect, part.rect);
  const Growth grown{growth.allowed && part.alone, growth.needed_px + area(part.rect)};
  const bool seamless = area(joined) == area(run.rect) + area(part.rect);
  const bool cheap = grown.allowed && area(joined) <= grown.needed_px * 5 / 4 + kPieceCostPx;
  if (!seamless && !cheap) return false;
  run.rect = joined;
  growth = grown;
  return true;
}

// Stacks runs of equal width, so that a video is cut on a grid of its own and has no thin first row.
void stack(std::vector<Piece>& runs) {
  std::ranges::sort(runs, {},
                    [](const Piece& run) { return std::tuple(run.rect.x, run.rect.width, run.rect.y); });
  std::size_t count = 0;
  for (const Piece& run : runs) {
    Piece* above = count > 0 ? &runs[count - 1] : nullptr;
    if (above != nullptr && above->content == run.content &&
        run.rect == Rect{above->rect.x, above->rect.bottom(), above->rect.width, run.rect.height}) {
      above->rect.height += run.rect.height;
    } else {
      runs[count++] = run;
    }
  }
  runs.resize(count);
}

}  // namespace

std::span<TilePart> Cutter::cut_into_tiles(const Region& region, Size picture) {
  scraps_.clear();
  for (const Rect rect : region) {
    const Rect tiles = rect_between(rect.x / kTileSide * kTileSide, rect.y / kTileSide * kTileSide,
                                    std::min(ceil_div(rect.right(), kTileSide) * kTileSide, picture.width),
                                    std::min(ceil_div(rect.bottom(), kTileSide) * kTileSide, picture.height));
    for_each_piece(tiles, {kTileSide, kTileSide}, [&](Rect tile) {
      scraps_.push_back({intersection(rect, tile), tile});
    });
  }
  std::ranges::sort(scraps_, {}, [](const TilePart& scrap) {
    return std::pair(scrap.tile.y * kMaxSide + scrap.tile.x, scrap.rect.y * kMaxSide + scrap.rect.x);
  });

  parts_.clear();
  for (auto first = scraps_.begin(); first != scraps_.end();) {
    const auto last =
        std::find_if(first, scraps_.end(), [&](const TilePart& scrap) { return scrap.tile != first->tile; });
    append_parts({first, last}, parts_);
    first = last;
  }
  return parts_;
}

std::span<const Piece> Cutter::plan_pieces(ImageView picture, std::span<const TilePart> parts,
                                           const Region& refine, int step, Size largest) {
  runs_.clear();
  Growth growth;
  std::int64_t lossy_px = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const TilePart& part = parts[i];
    if (i + kPrefetchedParts < parts.size()) prefetch_samples(picture.crop(parts[i + kPrefetchedParts].rect));
    const Content content = !looks_like_photo(picture.crop(part.rect)) ? Content::kGraphics
                            : step == 0 || refine.touches(part.rect)   ? Content::kExactPhoto
                                                                       : Content::kLossyPhoto;
    if (content == Content::kLossyPhoto) lossy_px += area(part.rect);
    if (runs_.empty() || !try_join(runs_.back(), growth, part, content)) {
      runs_.push_back({part.rect, content});
      growth = {part.alone, area(part.rect)};
    }
  }
  stack(runs_);

  const bool little_photo = lossy_px <= (step > kFinestStep ? kAlwaysExactOnSlowLinkPx : kAlwaysExactPx);
  pieces_.clear();
  for (Piece whole : runs_) {
    const bool thin = std::min(whole.rect.width, whole.rect.height) < kThinnestLossy;
    if (whole.content == Content::kLossyPhoto && (thin || little_photo || refine.touches(whole.rect))) {
      whole.content = Content::kExactPhoto;
    }
    for_each_piece(whole.rect, largest, [&](Rect rect) { pieces_.push_back({rect, whole.content}); });
  }
  return pieces_;
}

Region lossy_area(std::span<const Piece> pieces) {
  RectList rects;
  for (const Piece& piece : pieces) {
    if (piece.content == Content::kLossyPhoto) rects.push_back(piece.rect);
  }
  return Region(rects);
}

}  // namespace framewire::codec
