#include "change/tile_activity.hpp"

namespace framewire {
namespace {

constexpr int kChangesUntilBusy = 3;
// A change counts if it covers this fraction of the tile: 4 means a quarter.
constexpr int kCountingParts = 4;

}  // namespace

void TileActivity::record(std::span<const Rect> changed, std::span<const Rect> moved, Size picture,
                          TimePoint now) {
  if (picture != picture_) {
    picture_ = picture;
    tiles_.assign(area(cells_touched(rect_of(picture), kTileSide)), {});
    all_calm_at_ = {};
  }
  for (const Rect rect : changed) {
    for_each_tile(rect, picture_,
                  [&](Rect place) { tiles_[index_of(place)].changed_px += area(intersection(rect, place)); });
  }
  const auto counts = [&](Rect place) {
    return kCountingParts * tiles_[index_of(place)].changed_px >= area(place);
  };
  for (const Rect rect : moved) {
    for_each_tile(rect, picture_, [&](Rect place) {
      if (!counts(place)) tiles_[index_of(place)].changes_in_a_row = 0;
    });
  }

  const auto count_change = [&](Rect place) {
    Tile& tile = tiles_[index_of(place)];
    const bool counted = counts(place);
    tile.changed_px = 0;
    if (!counted) return;
    tile.changes_in_a_row = now < tile.calm_at ? std::min(tile.changes_in_a_row + 1, kChangesUntilBusy) : 1;
    tile.calm_at = now + kCalmTime;
    if (tile.changes_in_a_row == kChangesUntilBusy) all_calm_at_ = tile.calm_at;
  };
  for (const Rect rect : changed) for_each_tile(rect, picture_, count_change);
}

bool TileActivity::is_busy(Rect tile, TimePoint now) const {
  const Tile& state = tiles_[index_of(tile)];
  return state.changes_in_a_row == kChangesUntilBusy && now < state.calm_at;
}

Region TileActivity::busy_area(TimePoint now) const {
  if (now >= all_calm_at_) return {};
  RectList runs;
  for_each_tile(rect_of(picture_), picture_, [&](Rect tile) {
    if (!is_busy(tile, now)) return;
    if (!runs.empty() && runs.back().y == tile.y && runs.back().right() == tile.x) {
      runs.back().width += tile.width;
    } else {
      runs.push_back(tile);
    }
  });
  return Region::snapped(runs, kTileSide) & rect_of(picture_);
}

std::size_t TileActivity::index_of(Rect tile) const {
  return static_cast<std::size_t>(tile.y / kTileSide) * ceil_div(picture_.width, kTileSide) +
         tile.x / kTileSide;
}

}  // namespace framewire
