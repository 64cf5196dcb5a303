#include "encode/tile_cutter.hpp"

#include <algorithm>
#include <numeric>

namespace framewire {
namespace {

using Purpose = TilePart::Purpose;

constexpr std::size_t kMaxPartsPerTile = 4;
// The corner of a window that is dragged over a video takes about six.
constexpr std::size_t kMaxPartsBesideVideo = 10;

bool any_for(std::span<const TilePart> parts, Purpose purpose) {
  return std::ranges::find(parts, purpose, &TilePart::purpose) != parts.end();
}

}  // namespace

std::span<TilePart> TileCutter::cut(const Job& job) {
  fragments_.clear();
  const auto add = [&](const Region& region, Purpose purpose) {
    for (const Rect rect : region) {
      for_each_tile(rect, job.picture.size, [&](Rect tile) {
        fragments_.push_back({intersection(rect, tile), tile, purpose});
      });
    }
  };
  add(job.dirty - job.lossy, Purpose::kChange);
  add(job.dirty & job.lossy, Purpose::kVideo);
  add(job.refine, Purpose::kRefinement);
  sort_fragments(job.picture.size);

  parts_.clear();
  for (auto first = fragments_.begin(); first != fragments_.end();) {
    const auto last =
        std::find_if(first, fragments_.end(), [&](const TilePart& each) { return each.tile != first->tile; });
    std::ranges::sort(first, last, {},
                      [](const TilePart& each) { return std::pair(each.rect.y, each.rect.x); });
    add_tile({first, last}, job);
    first = last;
  }
  return parts_;
}

// By their tiles, row by row. A game has thousands, which counting sorts several times faster than comparing.
void TileCutter::sort_fragments(Size picture) {
  const int columns = ceil_div(picture.width, kTileSide);
  const auto index_of = [&](const TilePart& each) {
    return static_cast<std::size_t>(each.tile.y / kTileSide) * columns + each.tile.x / kTileSide;
  };
  if (std::ranges::is_sorted(fragments_, {}, index_of)) return;
  places_.assign(area(cells_touched(rect_of(picture), kTileSide)), 0);
  for (const TilePart& fragment : fragments_) ++places_[index_of(fragment)];
  std::exclusive_scan(places_.begin(), places_.end(), places_.begin(), 0U);
  parts_.resize(fragments_.size());
  for (const TilePart& fragment : fragments_) parts_[places_[index_of(fragment)]++] = fragment;
  std::ranges::copy(parts_, fragments_.begin());
}

// One box around the fragments is usually cheaper than they are one by one.
void TileCutter::add_tile(std::span<const TilePart> fragments, const Job& job) {
  const std::size_t first = parts_.size();
  Rect box;
  std::int64_t needed_px = 0;
  for (const TilePart& fragment : fragments) {
    box = bounding(box, fragment.rect);
    needed_px += area(fragment.rect);
    // A region cuts its rectangles wherever another starts or ends in the same rows.
    const auto above =
        std::find_if(parts_.begin() + static_cast<int>(first), parts_.end(), [&](const TilePart& part) {
          return part.purpose == fragment.purpose && is_right_above(part.rect, fragment.rect);
        });
    if (above != parts_.end()) {
      above->rect.height += fragment.rect.height;
    } else {
      parts_.push_back(fragment);
    }
  }
  const std::span<TilePart> parts = std::span(parts_).subspan(first);
  if (parts.size() == 1) return;

  const bool video = any_for(parts, Purpose::kVideo);
  const bool refinement = any_for(parts, Purpose::kRefinement);
  bool as_one = false;
  if (!job.lossy.touches(inflated(box, 1))) {
    as_one =
        parts.size() > kMaxPartsPerTile || area(box) <= 2 * (needed_px + kPieceCostPx * std::ssize(parts));
  } else if (!video || !refinement) {
    // A video must not spread over the exact text beside it. Nor may it be refined along with that: it would
    // be exact for one frame, and flicker.
    as_one = parts.size() > kMaxPartsBesideVideo || job.lossy.covers(box);
  }
  if (!as_one) {
    for (TilePart& part : parts) part.alone = false;
    return;
  }
  const Purpose purpose = video ? Purpose::kVideo : refinement ? Purpose::kRefinement : Purpose::kChange;
  parts.front() = {box, parts.front().tile, purpose};
  parts_.resize(first + 1);
}

}  // namespace framewire
