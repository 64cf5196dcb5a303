#include "server/backlog.hpp"

#include <utility>

namespace framewire {
namespace {

constexpr std::size_t kMaxRects = 512;

// Whole tiles from the top, so that what is refined can also be cached. Each tile counts in full, however
// little of it is in the region, since a sliver may be widened.
Region first_tiles(const Region& region, std::int64_t most_px) {
  RectList chosen;
  auto tiles_left = static_cast<int>(std::max<std::int64_t>(1, most_px / kTilePx));
  const Region tiles = Region::snapped(region, kTileSide);
  const Rect box = tiles.bounds();
  for (int y = box.y; y < box.bottom() && tiles_left > 0; y += kTileSide) {
    for (Rect run : tiles& Rect{box.x, y, box.width, kTileSide}) {
      run.width = std::min(run.width, tiles_left * kTileSide);
      tiles_left -= run.width / kTileSide;
      chosen.push_back(run);
    }
  }
  return region & Region(chosen);
}

}  // namespace

void Backlog::reset(Size size) {
  *this = {};
  size_ = size;
  missing_ = rect_of(size);
}

void Backlog::add_missing(const Region& area) {
  missing_ = (missing_ | area).simplified(kMaxRects);
  // A later shift out of `area` could not be traced back through a postponed shift.
  postponed_ = postponed_.without_shifts();
}

void Backlog::postpone(const Changes& changes) {
  if (changes.empty()) return;
  postponed_.append(changes);
  postponed_tiles_ = Region::snapped(postponed_.all(), kTileSide);
}

TimePoint Backlog::refinement_due(Rect area) const {
  const auto has_any = [&](Age age) {
    return postponed_tiles_.empty() ? lossy_[age].touches(area)
                                    : (lossy_[age] - postponed_tiles_).touches(area);
  };
  if (has_any(kDue)) return {};
  return has_any(kFresh) || has_any(kWaiting) ? next_ageing_ : kNever;
}

// An encoder may paint all of a tile that is refined. In a tile with postponed changes that would put new
// pixels where a postponed shift expects the old ones.
Job Backlog::plan_refinement(Rect area, std::int64_t refine_px, TimePoint now) {
  age(now);
  Job job{.refine = first_tiles((lossy_[kDue] & area) - postponed_tiles_, refine_px), .lossy = lossy()};
  for (Region& marks : lossy_) marks -= job.refine;
  return job;
}

Job Backlog::plan(Changes changes, Rect area, std::int64_t refine_px, TimePoint now) {
  if (!postponed_.empty()) {
    postponed_.append(changes);
    changes = std::exchange(postponed_, {});
  }
  postponed_tiles_ = {};
  if (!contains(area, rect_of(size_))) changes = changes.without_shifts();
  changes.forget_source(missing_);
  changes.add_dirty(missing_);
  OrderedChanges ordered = in_order(changes);
  missing_ = (ordered.dirty - area).simplified(kMaxRects) - area;

  // The marks of what is lossy travel with their pixels, and keep their age.
  age(now);
  for (Region& marks : lossy_) {
    if (marks.empty()) continue;
    Region moved;
    for (const Shift& shift : changes.shifts) moved |= marks.translated(shift.by) & shift.to;
    for (const Shift& shift : changes.shifts) marks -= shift.to;
    marks = (marks | moved).simplified(kMaxRects);
  }

  Job job{.moves = std::move(ordered.moves), .dirty = ordered.dirty & area};
  job.exposed = changes.exposed();
  job.video = job.dirty & changes.video;
  // A video is refined once it stops, and not wherever a frame leaves it alone.
  const Region in_video = (lossy_[kWaiting] | lossy_[kDue]) & changes.video;
  lossy_[kWaiting] -= in_video;
  lossy_[kDue] -= in_video;
  add_lossy(in_video, now);
  job.lossy = lossy() - job.exposed;
  if (refine_px > 0) job.refine = first_tiles((lossy_[kDue] & area) - job.dirty, refine_px);
  for (Region& marks : lossy_) marks = marks - ordered.dirty - job.refine;
  return job;
}

void Backlog::add_lossy(const Region& region, TimePoint now) {
  if (region.empty()) return;
  if (next_ageing_ == kNever) next_ageing_ = now + kAgeStep;
  // Pixels that did not change, and were only painted along with their neighbours, keep their age.
  lossy_[kFresh] |= region - lossy_[kWaiting] - lossy_[kDue];
}

void Backlog::age(TimePoint now) {
  if (now < next_ageing_) return;
  lossy_[kDue] |= lossy_[kWaiting];
  lossy_[kWaiting] = lossy_[kFresh];
  lossy_[kFresh] = {};
  next_ageing_ = lossy_[kWaiting].empty() ? kNever : now + kAgeStep;
}

}  // namespace framewire
