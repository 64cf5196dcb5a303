#include "change/busy_tiles.hpp"

namespace framewire {
namespace {

constexpr int kChangesUntilBusy = 3;
// A change counts if it covers at least this share of the tile.
constexpr double kCountingShare = 0.25;

}  // namespace

Region BusyTiles::count(const Region& changed, const Region& moved, const Region& amid_video, Size picture,
                        TimePoint now) {
  if (picture != picture_) {
    picture_ = picture;
    tiles_.assign(area(cells_touched(rect_of(picture), kTileSide)), {});
  }
  for (const Rect rect : changed) {
    for_each_tile(rect, picture_,
                  [&](Rect tile) { state_of(tile).changed_px += area(intersection(rect, tile)); });
  }
  const auto counts = [&](Rect tile) {
    const auto changed_px = static_cast<double>(state_of(tile).changed_px);
    return changed_px >= kCountingShare * static_cast<double>(area(tile)) ||
           (changed_px > 0 && amid_video.covers(tile));
  };
  for (const Rect rect : moved) {
    for_each_tile(rect, picture_, [&](Rect tile) {
      if (!counts(tile)) state_of(tile).changes_in_a_row = 0;
    });
  }

  RectList busy;
  const auto count_change = [&](Rect tile) {
    Tile& state = state_of(tile);
    const bool is_counted = counts(tile);
    state.changed_px = 0;
    if (!is_counted) return;
    state.changes_in_a_row =
        now < state.calm_at ? std::min(state.changes_in_a_row + 1, kChangesUntilBusy) : 1;
    state.calm_at = now + kCalmTime;
    if (state.changes_in_a_row == kChangesUntilBusy) append_to_row(busy, tile);
  };
  for (const Rect rect : changed) for_each_tile(rect, picture_, count_change);
  return Region::snapped(busy, kTileSide) & rect_of(picture_);
}

}  // namespace framewire
