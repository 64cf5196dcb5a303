#include "encode/tile_cutter.hpp"

#include <algorithm>
#include <numeric>

namespace framewire {
namespace {

constexpr std::size_t kMaxTasksPerTile = 4;
// The corner of a window that is dragged over a photo takes about six.
constexpr std::size_t kMaxTasksBesideLossy = 10;

}  // namespace

std::span<TileTask> TileCutter::cut(const Job& job) {
  fragments_.clear();
  const auto add = [&](const Region& region, bool is_refinement) {
    for (const Rect rect : region) {
      for_each_tile(rect, job.picture.size, [&](Rect tile) {
        fragments_.push_back({intersection(rect, tile), tile, is_refinement});
      });
    }
  };
  const Region video = job.lossy_video();
  add(job.dirty - video, /*is_refinement=*/false);
  add(job.refine, /*is_refinement=*/true);
  sort_fragments(job.picture.size);

  tasks_.clear();
  for (auto first = fragments_.begin(); first != fragments_.end();) {
    const auto last =
        std::find_if(first, fragments_.end(), [&](const TileTask& each) { return each.tile != first->tile; });
    std::ranges::sort(first, last, {},
                      [](const TileTask& each) { return std::pair(each.rect.y, each.rect.x); });
    add_tile({first, last}, job.lossy, video);
    first = last;
  }
  return tasks_;
}

// Sorts the fragments by their tiles, row by row. A new page has thousands, and a counting sort is several
// times faster for those than comparing.
void TileCutter::sort_fragments(Size picture) {
  const auto index_of = [&](const TileTask& each) { return tile_index(each.tile, picture); };
  if (std::ranges::is_sorted(fragments_, {}, index_of)) return;
  places_.assign(area(cells_touched(rect_of(picture), kTileSide)), 0);
  for (const TileTask& fragment : fragments_) ++places_[index_of(fragment)];
  std::exclusive_scan(places_.begin(), places_.end(), places_.begin(), 0U);
  tasks_.resize(fragments_.size());
  for (const TileTask& fragment : fragments_) tasks_[places_[index_of(fragment)]++] = fragment;
  std::ranges::copy(tasks_, fragments_.begin());
}

// One box around the fragments is usually cheaper than they are one by one.
void TileCutter::add_tile(std::span<const TileTask> fragments, const Region& lossy, const Region& video) {
  const std::size_t first = tasks_.size();
  Rect box;
  std::int64_t needed_px = 0;
  for (const TileTask& fragment : fragments) {
    box = bounding(box, fragment.rect);
    needed_px += area(fragment.rect);
    // A region cuts its rectangles wherever another starts or ends in the same rows.
    const auto above =
        std::find_if(tasks_.begin() + static_cast<int>(first), tasks_.end(), [&](const TileTask& task) {
          return task.is_refinement == fragment.is_refinement && is_right_above(task.rect, fragment.rect);
        });
    if (above != tasks_.end()) {
      above->rect.height += fragment.rect.height;
    } else {
      tasks_.push_back(fragment);
    }
  }
  const std::span<TileTask> tasks = std::span(tasks_).subspan(first);
  const Rect tile = tasks.front().tile;
  bool as_one = tasks.size() == 1;
  if (!lossy.touches(inflated(box, 1))) {
    as_one = as_one || tasks.size() > kMaxTasksPerTile ||
             area(box) <= 2 * (needed_px + kPieceCostPx * std::ssize(tasks));
  } else {
    // A lossy photo must not spread over the exact text beside it.
    as_one = as_one || tasks.size() > kMaxTasksBesideLossy || lossy.covers(box);
  }
  if (!as_one || video.touches(box)) {
    for (TileTask& task : tasks) task.alone = false;
    return;
  }
  tasks.front() = {.rect = box,
                   .tile = tile,
                   .is_refinement = std::ranges::any_of(tasks, &TileTask::is_refinement),
                   .alone = !video.touches(tile)};
  tasks_.resize(first + 1);
}

}  // namespace framewire
