#include "change/move_finder.hpp"

#include <algorithm>
#include <cassert>

#include "change/cluster.hpp"
#include "change/differences.hpp"
#include "change/matching_rect.hpp"
#include "change/move_search.hpp"

namespace framewire {
namespace {

// A smaller area is cheaper to send than to search. Offsets that are known already are still tried on it.
constexpr std::int64_t kWorthSearchingPx = std::int64_t{96} * 96;
// A move that saves fewer dirty pixels is not worth its bookkeeping.
constexpr std::int64_t kWorthMovingPx = std::int64_t{32} * 32;
// Blank space up to this wide does not split a scrolling page.
constexpr int kMaxGapPx = 64;
// kMaxShiftsPerCluster and kMaxHints bound the time that one picture's search can take.
constexpr int kMaxShiftsPerCluster = 3;
constexpr std::size_t kMaxHints = 8;
// A score is the share of the sampled runs that a shift explains. A convincing shift ends the search for a
// better one. A promising shift is still worth verifying, since it may move one of several panes.
constexpr double kConvincingScore = 0.6;
constexpr double kPromisingScore = 0.12;
// In a video or a game, a smaller rectangle that matches is chance, and not a window.
constexpr std::int64_t kLeastWindowPx = std::int64_t{128} * 96;

struct Guess {
  Point shift;
  double score = 0;
};

// Returns the shift with the highest score, or `best` if no shift beats it.
Guess best_of(const MoveSearch& search, std::span<const Point> shifts, Guess best = {}) {
  for (const Point shift : shifts) {
    const double score = search.score(shift);
    if (score > best.score) best = {shift, score};
  }
  return best;
}

// Verifies which pixels of `box` really moved by `shift`, and turns them into a shift of `changes`. The
// region `proven` is known to have moved, and is not compared again. Returns false, and changes nothing, if
// the move would save too little.
bool apply_shift(ImageView before, ImageView after, Rect box, Point shift, Changes& changes,
                 const Region& proven = {}) {
  Region to = intersection(box, translated(before.bounds(), shift));
  for (const Shift& earlier : changes.shifts) to -= earlier.to;
  to -= find_differences(before, after, to - proven, shift);

  Region dirty = changes.dirty - to;
  if (changes.dirty.area() - dirty.area() < kWorthMovingPx) return false;
  changes.dirty = std::move(dirty);
  changes.add_shift(std::move(to), shift);
  return true;
}

bool is_scroll(Point shift) { return shift.x == 0 || shift.y == 0; }

// The largest rectangle around a sampled run that moved by `shift`. The shift must have a score above 0.
Rect moved_window(ImageView before, ImageView after, const MoveSearch& search, Point shift) {
  const std::optional<Rect> run = search.first_match(shift);
  assert(run);
  return grow_match(before, after, *run, after.bounds(), shift);
}

// Explains one cluster of dirty pixels by a few shifts. The offsets in `guesses` are tried before any search,
// and each shift that is found is added to them.
void explain_cluster(ImageView before, ImageView after, const Region& cluster, const Region& skipped,
                     OffsetList& guesses, Changes& changes) {
  const Rect box = cluster.bounds();
  for (int found = 0; found < kMaxShiftsPerCluster; ++found) {
    const Region unexplained = changes.dirty & cluster;
    // Each shift leaves a strip that came into view, taken to be up to an eighth of the box. No search can
    // explain those strips.
    const std::int64_t exposed_px = found * area(box) / 8;
    const bool is_worth_searching = unexplained.area() >= std::max(kWorthSearchingPx, exposed_px);
    const bool is_worth_guessing = found == 0 && !guesses.empty() && unexplained.area() >= kWorthMovingPx;
    if (!is_worth_searching && !is_worth_guessing) return;

    const MoveSearch search(before, after, unexplained);
    Guess best = best_of(search, guesses);
    if (is_worth_searching && best.score < kConvincingScore) best = best_of(search, search.search(box), best);
    if (best.score < kPromisingScore) return;

    // A window that moves beside or over a video reaches into the tiles that were skipped.
    const bool borders_video = skipped.touches(inflated(unexplained.bounds(), 1));
    const Rect window = borders_video ? moved_window(before, after, search, best.shift) : Rect{};
    if (!apply_shift(before, after, bounding(unexplained.bounds(), window), best.shift, changes, window))
      return;
    guesses.push_back(best.shift);
  }
}

// Whether the shift is vertical, and over half of its box lies in rows that moved nearly whole. Only then do
// row hashes help. Beside a picture that floats over the page, few rows move as a whole.
bool scrolls_whole_rows(const Shift& shift) {
  const Rect box = shift.to.bounds();
  std::int64_t whole_rows_px = 0;
  for (const Rect rect : shift.to) {
    const bool is_nearly_whole = 4 * rect.width > 3 * box.width;
    if (is_nearly_whole) whole_rows_px += area(rect);
  }
  return shift.by.x == 0 && 2 * whole_rows_px > area(box);
}

}  // namespace

Changes MoveFinder::follow(ImageView before, ImageView after, const Region& damage) {
  assert(before.size == after.size);
  Changes changes{.dirty = damage};
  std::optional<Point> shift;
  // A scroll damages most of its pane. For less damage, hashing the whole pane would cost more than
  // comparing.
  const bool uses_hashes = scrolls_whole_rows_ && 2 * (damage & pane_).area() > area(pane_);
  if (uses_hashes) {
    changes.dirty -= unchanged_rows(after, damage);
    if (const auto shift_y = hashes_[kPane].likeliest_shift()) shift = Point{0, *shift_y};
  } else {
    for (RowHashes& hashes : hashes_) hashes.forget(damage);
  }
  if (!shift) shift = guess_pane_shift(before, after, changes.dirty & pane_);
  if (!shift) return changes;

  const Region proven = uses_hashes && shift->x == 0 ? hashes_[kPane].matching_rows(shift->y) : Region{};
  // A dragged window takes its pane along, whereas a scroll's pane stays. A straight shift could be either.
  const Rect dragged_pane = translated(pane_, *shift);
  const Rect new_pane = is_scroll(*shift) ? bounding(pane_, dragged_pane) : dragged_pane;
  apply_shift(before, after, (damage & new_pane).bounds(), *shift, changes, proven);
  return changes;
}

// Hashes the damaged rows of the pane, and returns those that have not changed. Browsers and terminals report
// their whole window as damage, so the margins on both sides of the pane are hashed too.
Region MoveFinder::unchanged_rows(ImageView after, const Region& damage) {
  const Rect rows = (damage & Rect{0, pane_.y, after.size.width, pane_.height}).bounds();
  const auto if_damaged = [&](Rect margin) { return damage.covers(margin) ? margin : Rect{}; };
  const std::array<Rect, kStripCount> strips{
      if_damaged(rect_between(rows.x, rows.y, pane_.x, rows.bottom())),
      Rect{pane_.x, rows.y, pane_.width, rows.height},
      if_damaged(rect_between(pane_.right(), rows.y, rows.right(), rows.bottom()))};
  RowHashes::update_together(after, hashes_, strips);
  Region unchanged;
  for (const RowHashes& hashes : hashes_) unchanged |= hashes.matching_rows();
  return unchanged;
}

// Only a convincing shift is returned. `damage` has not been compared yet, so verifying a wrong guess would
// be a wasted pass over all of it.
std::optional<Point> MoveFinder::guess_pane_shift(ImageView before, ImageView after,
                                                  const Region& damage) const {
  if (damage.area() < kWorthSearchingPx) return std::nullopt;
  const MoveSearch search(before, after, damage);
  if (!search.is_well_sampled()) return std::nullopt;
  Guess best = best_of(search, last_shifts_);
  if (best.score < kConvincingScore) best = best_of(search, search.search(damage.bounds()), best);
  return best.score < kConvincingScore ? std::nullopt : std::optional(best.shift);
}

void MoveFinder::search(ImageView before, ImageView after, const Region& skipped,
                        std::span<const Point> hints, Changes& changes) const {
  const Region searched = changes.dirty - skipped - changes.exposed();
  if (searched.area() < kWorthMovingPx) return;
  OffsetList guesses(hints.begin(), hints.begin() + static_cast<int>(std::min(hints.size(), kMaxHints)));
  for (const Shift& shift : changes.shifts) guesses.push_back(shift.by);
  guesses.insert(guesses.end(), last_shifts_.begin(), last_shifts_.end());

  BoxList boxes = cluster(searched, kMaxGapPx);
  // The largest cluster goes first, so that its shift is a guess for the small clusters around it.
  std::ranges::sort(boxes, std::greater{}, [](Rect box) { return area(box); });
  for (const Rect box : boxes) explain_cluster(before, after, searched & box, skipped, guesses, changes);
}

void MoveFinder::search_video(ImageView before, ImageView after, const Region& video, Changes& changes) {
  const Region unexplained = changes.dirty & video;
  if (unexplained.area() < kLeastWindowPx) return;
  const MoveSearch search(before, after, unexplained, ++video_searches_);
  const Guess best = best_of(search, search.search(unexplained.bounds()));
  if (best.score == 0) return;
  const Rect window = moved_window(before, after, search, best.shift);
  if (best.score >= kConvincingScore) {
    // Most of the busy area has moved, as in a fast scroll that was taken for a video.
    apply_shift(before, after, bounding(unexplained.bounds(), window), best.shift, changes, window);
  } else if (area(window) >= kLeastWindowPx) {
    apply_shift(before, after, window, best.shift, changes, window);
  }
}

void MoveFinder::remember(const Changes& changes) {
  if (changes.shifts.empty()) {
    // The pane outlasts a pause in the scrolling, but not a change to over a quarter of its content.
    if (4 * (changes.dirty & pane_).area() > area(pane_)) pane_ = {};
    if (pane_.empty()) last_shifts_.clear();
    return;
  }
  last_shifts_.clear();
  for (const Shift& shift : changes.shifts) last_shifts_.push_back(shift.by);
  // The first shift is the one that follow() found, or else that of the largest cluster.
  const Shift& first = changes.shifts.front();
  const Rect moved = first.to.bounds();
  // A scroll's pane also holds the strip that came into view.
  pane_ = is_scroll(first.by) ? bounding(moved, translated(moved, -first.by)) : moved;
  scrolls_whole_rows_ = scrolls_whole_rows(first);
}

}  // namespace framewire
