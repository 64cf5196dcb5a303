#include "encode/planner.hpp"

#include <algorithm>
#include <tuple>

#include "encode/looks.hpp"
#include "motion/step.hpp"

namespace framewire {
namespace {

using Purpose = TileTask::Purpose;

// How much of what keeps changing may be coded exactly in one frame. That takes a millisecond or two, about
// as long as a whole screen takes lossily. A slower link, which shows in a coarser step, gets less.
constexpr std::int64_t kExactBudgetPx = 64 * kTilePx;
// Anything smaller may be a typed word or a counter.
constexpr std::int64_t kLeastVideoPx = kTilePx / 4;
// A transform wastes too many bytes on anything thinner.
constexpr int kThinnestLossyPx = 16;
// So little photo is sent exactly at once, which saves its refinement. A slow link can afford less.
constexpr std::int64_t kAlwaysExactPx = 8 * kTilePx;
constexpr std::int64_t kAlwaysExactOnSlowLinkPx = kTilePx;
constexpr std::size_t kPrefetchedTasks = 6;

Content content_by_looks(const Job& job, const TileTask& task) {
  if (!looks_like_photo(job.picture.crop(task.rect))) return Content::kGraphics;
  return job.step == 0 || task.purpose == Purpose::kRefinement ? Content::kExactPhoto : Content::kLossyPhoto;
}

// A whole tile may be painted lossily only if that spoils nothing which the viewer has exactly.
bool may_paint_whole_tile(const Job& job, const TileTask& task) {
  return task.rect == task.tile || (task.alone && job.lossy.covers(task.tile));
}

}  // namespace

std::span<const Piece> Planner::plan(const Job& job, std::span<const TileTask> tasks, Size largest,
                                     const CodedTiles* coded) {
  assert((job.dirty & job.refine).empty());
  changed_.clear();
  for (const TileTask& task : tasks) {
    if (task.purpose != Purpose::kRefinement && !job.exposed.touches(task.rect))
      changed_.push_back(task.rect);
  }
  moved_.assign(job.exposed.begin(), job.exposed.end());
  for (const Move& move : job.moves) moved_.push_back(move.to);
  activity_.record(changed_, moved_, job.picture.size, job.time);
  const bool over_budget = is_over_budget(job, tasks);

  runs_.clear();
  coded_pieces_.clear();
  std::int64_t lossy_px = 0;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (i + kPrefetchedTasks < tasks.size() && tasks[i + kPrefetchedTasks].purpose != Purpose::kVideo) {
      prefetch_samples(job.picture.crop(tasks[i + kPrefetchedTasks].rect));
    }
    const TileTask& task = tasks[i];
    const bool video = is_video(job, task, over_budget);
    const Content content = video ? Content::kLossyPhoto : content_by_looks(job, task);
    const bool lossy = content == Content::kLossyPhoto;
    const Rect rect = task.cacheable && !lossy ? task.tile : task.rect;
    if (lossy) lossy_px += area(rect);
    const bool stays_lossy = video || (lossy && lossy_px > kAlwaysExactPx && area(rect) == kTilePx);
    if (stays_lossy && coded != nullptr && coded->has(task.tile) && may_paint_whole_tile(job, task)) {
      add_to_coded_pieces(task.tile, coded->continues(task.tile));
      continue;
    }
    // Only exact pieces grow, since the pixels around a task may be text.
    add_to_runs({{rect, content}, video, task.alone && !lossy, area(rect)}, task.tile);
  }
  stack_runs();
  last_dirty_ = job.dirty;

  const bool little_photo = lossy_px <= (job.step > kFinestStep ? kAlwaysExactOnSlowLinkPx : kAlwaysExactPx);
  pieces_.clear();
  for (const Run& run : runs_) {
    Content content = run.piece.content;
    const bool slight = std::min(run.piece.rect.width, run.piece.rect.height) < kThinnestLossyPx ||
                        area(run.piece.rect) < kLeastVideoPx;
    if (content == Content::kLossyPhoto && !run.video && (slight || little_photo))
      content = Content::kExactPhoto;
    for_each_piece(run.piece.rect, largest, [&](Rect rect) { pieces_.push_back({rect, content}); });
  }
  return pieces_;
}

bool Planner::is_over_budget(const Job& job, std::span<const TileTask> tasks) const {
  std::int64_t exact_px = 0;
  for (const TileTask& task : tasks) {
    if (task.purpose == Purpose::kChange && keeps_changing(job, task)) exact_px += area(task.rect);
  }
  return exact_px * job.step > kExactBudgetPx * kFinestStep;
}

bool Planner::keeps_changing(const Job& job, const TileTask& task) const {
  return activity_.is_busy(task.tile, job.time) && !job.exposed.touches(task.rect);
}

bool Planner::is_video(const Job& job, const TileTask& task, bool over_budget) const {
  if (job.step == 0 || task.purpose == Purpose::kRefinement) return false;
  const bool large = area(task.rect) >= kLeastVideoPx;
  // A lossy area stays lossy until it stands still, so nothing flickers between the two codings.
  if (task.purpose == Purpose::kVideo) return large || activity_.is_busy(task.tile, job.time);
  if (!keeps_changing(job, task)) return false;
  const bool borders_video = job.lossy.touches(inflated(task.rect, 1));
  return over_budget || (borders_video && (large || last_dirty_.covers(task.rect)));
}

// Joins `next` to the run that ends in the tile before, if that costs less than another piece would.
void Planner::add_to_runs(const Run& next, Rect tile) {
  if (!runs_.empty()) {
    Run& run = runs_.back();
    const Rect rect = run.piece.rect;
    const bool neighbours =
        rect.y / kTileSide == tile.y / kTileSide && ceil_div(rect.right(), kTileSide) == tile.x / kTileSide;
    const Run joined{{bounding(rect, next.piece.rect), run.piece.content},
                     run.video || next.video,
                     run.may_grow && next.may_grow,
                     run.needed_px + next.needed_px};
    const std::int64_t joined_px = area(joined.piece.rect);
    const bool seamless = joined_px == area(rect) + area(next.piece.rect);
    const bool cheap = joined.may_grow && joined_px <= joined.needed_px + joined.needed_px / 4 + kPieceCostPx;
    if (neighbours && run.piece.content == next.piece.content && (seamless || cheap)) {
      run = joined;
      return;
    }
  }
  runs_.push_back(next);
}

void Planner::add_to_coded_pieces(Rect tile, bool continues) {
  Rect* last = coded_pieces_.empty() ? nullptr : &coded_pieces_.back();
  if (continues && last != nullptr && last->y == tile.y && last->right() == tile.x) {
    last->width += tile.width;
  } else {
    coded_pieces_.push_back(tile);
  }
}

// Stacks runs of equal width, so that a video is cut on a grid of its own and has no thin first row.
void Planner::stack_runs() {
  std::ranges::sort(runs_, {}, [](const Run& run) {
    return std::tuple(run.piece.rect.x, run.piece.rect.width, run.piece.rect.y);
  });
  std::size_t count = 0;
  for (const Run& run : runs_) {
    Run* above = count > 0 ? &runs_[count - 1] : nullptr;
    if (above != nullptr && above->piece.content == run.piece.content &&
        is_right_above(above->piece.rect, run.piece.rect)) {
      above->piece.rect.height += run.piece.rect.height;
      above->video = above->video || run.video;
    } else {
      runs_[count] = run;
      ++count;
    }
  }
  runs_.resize(count);
}

}  // namespace framewire
