#include "change/video_area.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "change/cluster.hpp"
#include "change/differences.hpp"
#include "change/matching_rect.hpp"

namespace framewire {
namespace {

// Anything smaller, such as a spinner, costs little however it is compared and coded.
constexpr std::int64_t kLeastVideoPx = 4 * kTilePx;
// More videos than this are kept as one, with gaps.
constexpr std::size_t kMaxVideos = 8;
// A video reaches this far at most into a tile that it does not make busy.
constexpr int kSliverPx = kTileSide / 4;

// A frame is taken to differ all over if this many of the samples differ.
constexpr int kSamples = 24;
constexpr int kConvincingSamples = 9;
// A change of less than this share of a video is no new frame of the video, but something like a pointer.
constexpr double kLeastPlayingShare = 1.0 / 16;

// Compares short rows that are spread over the region, at other places for each `turn`.
bool differs_all_over(ImageView before, ImageView after, const Region& region, unsigned turn) {
  // Multiples of these two, modulo 1, cover a square evenly.
  constexpr double kStepAcross = 0.7548776662;
  constexpr double kStepDown = 0.5698402910;
  const Rect box = region.bounds();
  const int width = std::min(box.width, kTileSide);
  int tried = 0;
  int differing = 0;
  for (unsigned index = 0; index < 4 * kSamples && tried < kSamples && differing < kConvincingSamples;
       ++index) {
    const auto along = [number = turn % 1024 * kSamples + index](double step, int length) {
      return static_cast<int>(std::fmod(number * step, 1.0) * length);
    };
    const Rect row{box.x + along(kStepAcross, box.width - width + 1), box.y + along(kStepDown, box.height),
                   width, 1};
    if (!region.covers(row)) continue;
    ++tried;
    differing += matches(before, after, row) ? 0 : 1;
  }
  return differing == kConvincingSamples;
}

// Whole tiles make a simple region. Once little changes, the boxes are few and worth keeping.
Region differences_in(ImageView before, ImageView after, const Region& within) {
  constexpr std::size_t kMaxCalmRects = 64;
  const RectList boxes = find_differences_roughly(before, after, within);
  std::int64_t changed_px = 0;
  for (const Rect box : boxes) changed_px += area(box);
  const bool is_calm =
      static_cast<double>(changed_px) < kLeastPlayingShare * static_cast<double>(within.area());
  return within & (is_calm ? Region::around(boxes, kMaxCalmRects) : Region::snapped(boxes, kTileSide));
}

// The first and the end of the lines from `begin` to `end` along which at least a third of `length` pixels
// have changed. `lines_of` gives a rectangle's first line, end line and length. No more than `most` lines go
// at each end.
template <typename LinesOf>
std::pair<int, int> changed_lines(const Region& changed, int begin, int end, int length, int most,
                                  LinesOf lines_of) {
  SmallList<int, 4096> changed_px(end - begin + 1, 0);
  for (const Rect rect : changed) {
    const auto [first, last, rect_length] = lines_of(rect);
    changed_px[first - begin] += rect_length;
    changed_px[last - begin] -= rect_length;
  }
  std::partial_sum(changed_px.begin(), changed_px.end(), changed_px.begin());
  const auto is_still = [&](int line) { return 3 * changed_px[line - begin] < length; };
  int first = begin;
  while (first < std::min(end, begin + most) && is_still(first)) ++first;
  int last = end;
  while (last > std::max(first, end - most) && is_still(last - 1)) --last;
  return {first, last};
}

}  // namespace

Region VideoArea::all_tiles() const {
  Region tiles;
  for (const Video& video : videos_) tiles |= video.tiles;
  return tiles;
}

Region VideoArea::surroundings() const {
  Region all;
  for (const Video& video : videos_) all |= inflated(video.tiles.bounds(), kTileSide);
  return all;
}

VideoArea::Playing VideoArea::play(const Frame& frame, const Region& suspect, const Region& excluded) {
  erase_where(videos_, [&](const Video& video) { return frame.time >= video.stops_at; });
  ++frames_;
  Playing playing;
  for (Video& video : videos_) {
    const Region area = video.area - excluded - playing.compared;
    const Region reported = area & suspect;
    if (reported.empty()) continue;
    Region dirty = reported;
    if (!frame.is_compared && !differs_all_over(frame.before, frame.after, reported, frames_)) {
      dirty = differences_in(frame.before, frame.after, reported);
    }
    playing.compared |= reported;
    playing.dirty |= dirty;
    if (static_cast<double>(dirty.area()) < kLeastPlayingShare * static_cast<double>(area.area())) continue;
    playing.video |= area;
    video.stops_at = frame.time + BusyTiles::kCalmTime;
  }
  return playing;
}

// A game changes some tiles by only a thin line, such as the edge of a cloud. Where a video fills most of its
// box, that is no typing.
Region VideoArea::dense_boxes() const {
  Region boxes;
  for (const Video& video : videos_) {
    if (4 * video.area.area() >= 3 * area(video.box)) boxes |= video.box;
  }
  return boxes;
}

Region VideoArea::learn(const Frame& frame, const Changes& changes, const Region& excluded) {
  const Size size = frame.after.size;
  const Region exposed = changes.exposed();
  const Region moved = (changes.all() - changes.dirty) | exposed;
  const Region unexplained = changes.dirty - exposed - changes.video;
  const Region busy = busy_tiles_.count(
      unexplained, moved, changes.video.empty() ? Region() : dense_boxes() - excluded, size, frame.time);
  if (videos_.empty() && busy.empty()) return {};

  const Region old_tiles = all_tiles();
  Region tiles = old_tiles;
  if (!changes.video.empty()) {
    const Region surely_changed = frame.is_compared ? changes.dirty : Region();
    tiles -= still_tiles_.probe(frame.after, old_tiles, surely_changed, frame.time);
  }
  if (!moved.empty()) {
    Region unmoved;
    for (const Video& video : videos_) unmoved |= video.area - moved;
    tiles &= Region::snapped(unmoved, kTileSide);
  }
  tiles |= busy;
  const bool is_regrouped = tiles != old_tiles;
  if (is_regrouped) regroup(tiles, busy, frame.time);
  Region started;
  for (Video& video : videos_) {
    // A page that is turned beside the video changes only once, so the video grows only over what changes
    // again.
    const Region around = unexplained & inflated(video.tiles.bounds(), kSliverPx);
    Region lasting = around & video.last_changes_around;
    if (!busy.empty()) lasting |= around & busy.inflated(kSliverPx);
    if (is_regrouped || !Region(video.box).covers(lasting.bounds())) fit_edges(video, lasting, size);
    if (changes.video.touches(video.box)) video.last_changes_around = around;
    if (old_tiles.empty()) started |= video.area - excluded - moved;
  }
  return started;
}

// Makes one video of each group of neighbouring tiles. Each takes over what is known of the videos that it
// overlaps.
void VideoArea::regroup(const Region& tiles, const Region& joined, TimePoint now) {
  BoxList boxes = cluster(tiles, 1);
  erase_where(boxes, [&](Rect box) { return (tiles & box).area() < kLeastVideoPx; });
  if (boxes.size() > kMaxVideos) boxes = {tiles.bounds()};

  Videos groups;
  for (const Rect box : boxes) {
    Video& group = groups.emplace_back(Video{.tiles = tiles & box});
    if (joined.touches(box)) group.stops_at = now + BusyTiles::kCalmTime;
    for (const Video& old : videos_) {
      if (!old.tiles.touches(box)) continue;
      group.box = bounding(group.box, intersection(old.box, inflated(box, kSliverPx)));
      group.stops_at = std::max(group.stops_at, old.stops_at);
    }
  }
  videos_ = std::move(groups);
}

// A video shares its outermost tiles with the text beside it. Its box grows over each line that changes along
// much of the video's side, which typing does not.
void VideoArea::fit_edges(Video& video, const Region& changed, Size picture) {
  const Rect tiles = video.tiles.bounds();
  const Rect limit = intersection(inflated(tiles, kSliverPx), rect_of(picture));
  const Region known = (changed | video.box) & limit;
  constexpr int kMostTrimmedPx = kTileSide + kSliverPx;
  const auto [left, right] =
      changed_lines(known, limit.x, limit.right(), tiles.height, kMostTrimmedPx,
                    [](Rect rect) { return std::tuple(rect.x, rect.right(), rect.height); });
  const auto [top, bottom] =
      changed_lines(known, limit.y, limit.bottom(), tiles.width, kMostTrimmedPx,
                    [](Rect rect) { return std::tuple(rect.y, rect.bottom(), rect.width); });
  video.box = rect_between(left, top, right, bottom);
  video.area = video.tiles & video.box;
  if (const Region slivers = Region(video.box) - tiles; !slivers.empty()) {
    video.area |= slivers & video.tiles.inflated(kSliverPx);
  }
}

}  // namespace framewire
