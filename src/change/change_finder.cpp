#include "change/change_finder.hpp"

#include <algorithm>

#include "change/cluster.hpp"
#include "change/differences.hpp"
#include "change/matching_rect.hpp"

namespace framewire {
namespace {

// `frame` counts from when tiles became busy. A new video is searched for overlays often, and later seldom.
// This search takes even frames and the move search odd ones, so that no frame pays for both.
bool is_overlay_search_due(unsigned frame) {
  constexpr unsigned kFirstPeriod = 4;
  constexpr unsigned kLaterPeriod = 16;
  return frame % (frame < kLaterPeriod ? kFirstPeriod : kLaterPeriod) == 0;
}

bool is_move_search_due(unsigned frame) {
  constexpr unsigned kPeriod = 6;
  return frame % kPeriod == 1;
}

// A video shares its outermost tiles with the text beside it. Trimming the still edges keeps that text out of
// the rough comparison.
Region without_still_edges(ImageView before, ImageView after, const Region& busy) {
  Region videos;
  for (const Rect box : cluster(busy, 1)) videos |= trim_matching_edges(before, after, box, kTileSide);
  return busy & videos;
}

RectList rough_boxes(const ChangeFinder::Request& request, const Region& within) {
  const ChangeMap* map = request.map;
  RectList boxes = find_differences_roughly(request.before, request.after,
                                            map != nullptr ? within & map->unknown() : within);
  if (map != nullptr) map->append_boxes(within, boxes);
  return boxes;
}

// Where much changes, the boxes are snapped to whole tiles, which makes a simple region. Once less than a
// sixteenth of the compared area changes, the boxes are few, and are kept tight.
Region region_of(std::span<const Rect> boxes, const Region& compared) {
  constexpr int kCalmParts = 16;
  constexpr std::size_t kMaxCalmRects = 64;
  std::int64_t changed_px = 0;
  for (const Rect box : boxes) changed_px += area(box);
  const bool calm = kCalmParts * changed_px < compared.area();
  return compared & (calm ? Region::around(boxes, kMaxCalmRects) : Region::snapped(boxes, kTileSide));
}

}  // namespace

Changes ChangeFinder::find(const Request& request) {
  const ImageView before = request.before;
  const ImageView after = request.after;
  assert(before.size == after.size && Region(after.bounds()).covers(request.damage.bounds()));
  // What the move finder remembers is valid only if it has seen every picture.
  if (!request.moves) move_finder_ = {};
  Changes changes = move_finder_.follow(before, after, request.damage);

  const Region busy = activity_.busy_area(request.time);
  // A tile at the edge of a video is not busy if the video covers only a sliver of it.
  const Region near_busy = busy.inflated(kTileSide) & after.bounds();
  if (!busy.empty() && is_overlay_search_due(busy_frames_)) overlays_.search(before, after, near_busy);
  const Region exact = overlays_.area() | move_finder_.pane();
  const Region rough = changes.dirty & (without_still_edges(before, after, busy) - exact);
  const RectList boxes = rough_boxes(request, rough);
  // The areas inside and outside `exact` are compared separately, so that no box spans both.
  changes.dirty = find_differences(before, after, changes.dirty & exact) |
                  find_differences(before, after, changes.dirty - exact - rough) | region_of(boxes, rough);
  if (request.moves) search_moves(request, busy, near_busy - exact, changes);

  const Region exposed = changes.exposed();
  const Region unexplained = changes.dirty - exposed;
  RectList changed;
  for (const Rect rect : unexplained - rough) changed.push_back(rect);
  std::ranges::copy_if(boxes, std::back_inserter(changed),
                       [&](Rect box) { return unexplained.touches(box); });
  activity_.record(changed, (changes.all() - changes.dirty) | exposed, after.size, request.time);
  overlays_.review(near_busy, changes.all());
  busy_frames_ = busy.empty() ? 0 : busy_frames_ + 1;
  return changes;
}

void ChangeFinder::search_moves(const Request& request, const Region& busy, const Region& skipped,
                                Changes& changes) {
  move_finder_.search(request.before, request.after, skipped, request.move_hints, changes);
  if (!busy.empty() && is_move_search_due(busy_frames_)) {
    move_finder_.search_video(request.before, request.after, busy, changes);
  }
  move_finder_.remember(changes);
}

}  // namespace framewire
