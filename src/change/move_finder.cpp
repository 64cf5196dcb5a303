#include "change/move_finder.hpp"

#include <algorithm>

#include "change/cluster.hpp"
#include "change/differences.hpp"
#include "change/matching_rect.hpp"
#include "change/move_search.hpp"

namespace framewire {
namespace {

// Less than this is cheaper to send than to search.
constexpr std::int64_t kWorthSearchingPx = std::int64_t{96} * 96;
constexpr std::int64_t kWorthMovingPx = std::int64_t{32} * 32;
// Blank space up to this wide does not split a scrolling page.
constexpr int kMaxGapPx = 64;
constexpr int kMaxShiftsPerBox = 3;
constexpr double kConvincingScore = 0.6;
constexpr double kPromisingScore = 0.12;
constexpr std::size_t kMaxHints = 8;
// Smaller rectangles that match in a game are chance.
constexpr std::int64_t kLeastWindowPx = std::int64_t{128} * 96;

struct Guess {
  Point shift;
  double score = 0;
};

Guess best_of(const MoveSearch& search, std::span<const Point> shifts, Guess best = {}) {
  for (const Point shift : shifts) {
    const double score = search.score(shift);
    if (score > best.score) best = {shift, score};
  }
  return best;
}

// Takes from the dirty part of `box` all that really came from `shift` away, if that is worth a move. What is
// `proven` to have done so is not compared again.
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

// `guesses` grows by the shifts that it finds.
void explain_box(ImageView before, ImageView after, const Region& cluster, const Region& skipped,
                 OffsetList& guesses, Changes& changes) {
  const Rect box = cluster.bounds();
  for (int found = 0; found < kMaxShiftsPerBox; ++found) {
    const Region left = changes.dirty & cluster;
    // After one shift, a small remainder is the part that came into view.
    const bool searching = left.area() >= std::max(kWorthSearchingPx, found * area(box) / 8);
    if (!searching && (found > 0 || guesses.empty() || left.area() < kWorthMovingPx)) return;

    const MoveSearch search(before, after, left);
    Guess best = best_of(search, guesses);
    if (searching && best.score < kConvincingScore) best = best_of(search, search.search(box), best);
    if (best.score < kPromisingScore) return;

    // What moves beside or over a video reaches into the tiles that were skipped.
    Rect window;
    if (skipped.touches(inflated(left.bounds(), 1))) {
      window = grow_match(before, after, *search.first_match(best.shift), after.bounds(), best.shift);
    }
    if (!apply_shift(before, after, bounding(left.bounds(), window), best.shift, changes, window)) return;
    guesses.push_back(best.shift);
  }
}

}  // namespace

Changes MoveFinder::follow(ImageView before, ImageView after, const Region& damage) {
  Changes changes{.dirty = damage};
  std::optional<Point> shift;
  const bool hashing = scrolls_whole_rows_ && 2 * (damage & pane_).area() > area(pane_);
  if (hashing) {
    changes.dirty -= hash_rows(after, damage);
    if (const auto shift_y = hashes_[kPane].likeliest_shift()) shift = Point{0, *shift_y};
  } else {
    for (RowHashes& hashes : hashes_) hashes.forget(damage);
  }
  if (!shift) shift = next_shift(before, after, changes.dirty & pane_);
  if (!shift) return changes;

  const Region proven = hashing && shift->x == 0 ? hashes_[kPane].matching_rows(shift->y) : Region{};
  // A dragged window takes its outline along. If it goes straight, it could also be a scroll that stays.
  const Rect dragged = translated(pane_, *shift);
  const Rect moving = (damage & (is_scroll(*shift) ? bounding(pane_, dragged) : dragged)).bounds();
  apply_shift(before, after, moving, *shift, changes, proven);
  return changes;
}

// Browsers and terminals report their whole window, so the margins are hashed too. Returns what is unchanged.
Region MoveFinder::hash_rows(ImageView after, const Region& damage) {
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

std::optional<Point> MoveFinder::next_shift(ImageView before, ImageView after, const Region& damage) const {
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
  // The largest first: its shift is then the first guess for the small ones around it.
  std::ranges::sort(boxes, std::greater{}, [](Rect box) { return area(box); });
  for (const Rect box : boxes) explain_box(before, after, searched & box, skipped, guesses, changes);
}

void MoveFinder::search_video(ImageView before, ImageView after, const Region& video, Changes& changes) {
  const Region left = changes.dirty & video;
  if (left.area() < kLeastWindowPx) return;
  const MoveSearch search(before, after, left, ++video_searches_);
  const Guess best = best_of(search, search.search(left.bounds()));
  if (best.score == 0) return;
  const Rect window = grow_match(before, after, *search.first_match(best.shift), after.bounds(), best.shift);
  if (best.score >= kConvincingScore) {
    apply_shift(before, after, bounding(left.bounds(), window), best.shift, changes, window);
  } else if (area(window) >= kLeastWindowPx) {
    apply_shift(before, after, window, best.shift, changes, window);
  }
}

void MoveFinder::remember(const Changes& changes) {
  if (changes.shifts.empty()) {
    if (4 * (changes.dirty & pane_).area() > area(pane_)) pane_ = {};
    if (pane_.empty()) last_shifts_.clear();
    return;
  }
  last_shifts_.clear();
  for (const Shift& shift : changes.shifts) last_shifts_.push_back(shift.by);

  const Shift& first = changes.shifts.front();
  const Rect moved = first.to.bounds();
  pane_ = is_scroll(first.by) ? bounding(moved, translated(moved, -first.by)) : moved;
  // Hashes help only where most rows move as a whole. Beside a picture that floats over the page few do.
  std::int64_t whole_rows_px = 0;
  for (const Rect rect : first.to) whole_rows_px += 4 * rect.width > 3 * moved.width ? area(rect) : 0;
  scrolls_whole_rows_ = first.by.x == 0 && 2 * whole_rows_px > area(moved);
}

}  // namespace framewire
