#include "encode/tile_cutter.hpp"

#include <algorithm>
#include <numeric>

namespace framewire {
namespace {

using Purpose = TileTask::Purpose;

constexpr std::size_t kMaxTasksPerTile = 4;
// The corner of a window that is dragged over a video takes about six.
constexpr std::size_t kMaxTasksBesideVideo = 10;

bool any_for(std::span<const TileTask> tasks, Purpose purpose) {
  return std::ranges::find(tasks, purpose, &TileTask::purpose) != tasks.end();
}

}  // namespace

std::span<TileTask> TileCutter::cut(const Job& job) {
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

  tasks_.clear();
  for (auto first = fragments_.begin(); first != fragments_.end();) {
    const auto last =
        std::find_if(first, fragments_.end(), [&](const TileTask& each) { return each.tile != first->tile; });
    std::ranges::sort(first, last, {},
                      [](const TileTask& each) { return std::pair(each.rect.y, each.rect.x); });
    add_tile({first, last}, job);
    first = last;
  }
  return tasks_;
}

// Sorts the fragments by their tiles, row by row. A game has thousands, and a counting sort is several times
// faster for those than comparing.
void TileCutter::sort_fragments(Size picture) {
  const int columns = ceil_div(picture.width, kTileSide);
  const auto index_of = [&](const TileTask& each) {
    return static_cast<std::size_t>(each.tile.y / kTileSide) * columns + each.tile.x / kTileSide;
  };
  if (std::ranges::is_sorted(fragments_, {}, index_of)) return;
  places_.assign(area(cells_touched(rect_of(picture), kTileSide)), 0);
  for (const TileTask& fragment : fragments_) ++places_[index_of(fragment)];
  std::exclusive_scan(places_.begin(), places_.end(), places_.begin(), 0U);
  tasks_.resize(fragments_.size());
  for (const TileTask& fragment : fragments_) tasks_[places_[index_of(fragment)]++] = fragment;
  std::ranges::copy(tasks_, fragments_.begin());
}

// One box around the fragments is usually cheaper than they are one by one.
void TileCutter::add_tile(std::span<const TileTask> fragments, const Job& job) {
  const std::size_t first = tasks_.size();
  Rect box;
  std::int64_t needed_px = 0;
  for (const TileTask& fragment : fragments) {
    box = bounding(box, fragment.rect);
    needed_px += area(fragment.rect);
    // A region cuts its rectangles wherever another starts or ends in the same rows.
    const auto above =
        std::find_if(tasks_.begin() + static_cast<int>(first), tasks_.end(), [&](const TileTask& task) {
          return task.purpose == fragment.purpose && is_right_above(task.rect, fragment.rect);
        });
    if (above != tasks_.end()) {
      above->rect.height += fragment.rect.height;
    } else {
      tasks_.push_back(fragment);
    }
  }
  const std::span<TileTask> tasks = std::span(tasks_).subspan(first);
  if (tasks.size() == 1) return;

  const bool video = any_for(tasks, Purpose::kVideo);
  const bool refinement = any_for(tasks, Purpose::kRefinement);
  bool as_one = false;
  if (!job.lossy.touches(inflated(box, 1))) {
    as_one =
        tasks.size() > kMaxTasksPerTile || area(box) <= 2 * (needed_px + kPieceCostPx * std::ssize(tasks));
  } else if (!video || !refinement) {
    // A video must not spread over the exact text beside it. Nor may the video be refined along with the
    // text: the video would be exact for one frame, and flicker.
    as_one = tasks.size() > kMaxTasksBesideVideo || job.lossy.covers(box);
  }
  if (!as_one) {
    for (TileTask& task : tasks) task.alone = false;
    return;
  }
  const Purpose purpose = video ? Purpose::kVideo : refinement ? Purpose::kRefinement : Purpose::kChange;
  tasks.front() = {box, tasks.front().tile, purpose};
  tasks_.resize(first + 1);
}

}  // namespace framewire
