#include "change/move_finder.hpp"

#include <algorithm>

#include "change/differences.hpp"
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
constexpr int kSearchBarrenEvery = 6;

using BoxList = SmallList<Rect, 64>;

// Boxes around the parts of the damage that lie close together.
BoxList cluster(const Region& damage) {
  BoxList boxes;
  for (Rect grown : damage.simplified(512)) {
    const auto absorb = [&](Rect box) {
      if (intersection(inflated(grown, kMaxGapPx), box).empty()) return false;
      grown = bounding(grown, box);
      return true;
    };
    while (erase_where(boxes, absorb) > 0) {
    }
    boxes.push_back(grown);
  }
  return boxes;
}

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

// Returns whether it found any shift in the box. `guesses` grows by those that it finds.
bool explain_box(ImageView before, ImageView after, Rect box, bool may_search, OffsetList& guesses,
                 Changes& changes) {
  int found = 0;
  for (; found < kMaxShiftsPerBox; ++found) {
    const Region left = changes.dirty & box;
    // After one shift, a small remainder is the part that came into view.
    const bool searching = may_search && left.area() >= std::max(kWorthSearchingPx, found * area(box) / 8);
    if (!searching && (found > 0 || guesses.empty() || left.area() < kWorthMovingPx)) break;

    const MoveSearch search(before, after, left);
    Guess best = best_of(search, guesses);
    if (searching && best.score < kConvincingScore) best = best_of(search, search.search(box), best);
    if (best.score < kPromisingScore || !apply_shift(before, after, left.bounds(), best.shift, changes))
      break;
    guesses.push_back(best.shift);
  }
  return found > 0;
}

}  // namespace

Changes MoveFinder::find(ImageView before, ImageView after, const Region& suspect,
                         std::span<const Point> hints) {
  Changes changes = continue_move(before, after, suspect);
  changes.dirty = compare(before, after, changes.dirty);
  if (changes.shifts.empty() && changes.dirty.area() < kWorthMovingPx) return changes;

  OffsetList guesses(hints.begin(), hints.begin() + std::min<std::ptrdiff_t>(std::ssize(hints), 8));
  for (const Shift& shift : changes.shifts) guesses.push_back(shift.by);
  guesses.insert(guesses.end(), last_shifts_.begin(), last_shifts_.end());
  BoxList boxes = cluster(changes.dirty);
  // The largest first: its shift is then the first guess for the scraps around it.
  std::ranges::sort(boxes, std::greater{}, [](Rect box) { return area(box); });

  BarrenList barren;
  for (const Rect box : boxes) {
    const int failures = barren_frames(box);
    const bool may_search = failures < kSearchBarrenEvery || failures % kSearchBarrenEvery == 0;
    const bool moved = explain_box(before, after, box, may_search, guesses, changes);
    if (moved || area(box) < kWorthSearchingPx) continue;
    barren.push_back({box, failures % (1 << 20) + 1, 10 * (changes.dirty & box).area() >= 9 * area(box)});
  }

  barren_ = std::move(barren);
  remember_moves(changes.shifts);
  return changes;
}

// While a scroll or a drag goes on, proving that first spares the plain comparison of all that it covers.
Changes MoveFinder::continue_move(ImageView before, ImageView after, const Region& suspect) {
  Changes changes{.dirty = suspect};
  const Region pane = suspect & last_moved_;
  const std::optional<Point> shift = next_shift(before, after, pane);
  Region proven;
  if (shift && shift->x == 0 && scrolls_whole_rows_) {
    proven = Region(pane.bounds()) - row_hashes_.compare(after, pane.bounds(), shift->y);
  } else {
    row_hashes_.forget(suspect);
  }
  if (!shift) return changes;
  // What scrolls stays where it is, but a dragged window takes its outline along.
  const bool scrolls = shift->x == 0 || shift->y == 0;
  const Region moving = scrolls ? pane : suspect & translated(last_moved_, *shift);
  apply_shift(before, after, moving.bounds(), *shift, changes, proven);
  return changes;
}

std::optional<Point> MoveFinder::next_shift(ImageView before, ImageView after, const Region& pane) const {
  if (pane.area() < kWorthSearchingPx) return std::nullopt;
  const MoveSearch search(before, after, pane);
  if (!search.is_well_sampled()) return std::nullopt;
  Guess best = best_of(search, last_shifts_);
  if (best.score < kConvincingScore) best = best_of(search, search.search(pane.bounds()), best);
  return best.score < kConvincingScore ? std::nullopt : std::optional(best.shift);
}

void MoveFinder::remember_moves(const ShiftList& shifts) {
  last_shifts_.clear();
  for (const Shift& shift : shifts) last_shifts_.push_back(shift.by);
  const Region moved = shifts.empty() ? Region{} : shifts[0].to;
  // Hashes help only where whole rows move, in the same columns as a frame ago. Beside a sidebar few do.
  std::int64_t whole_rows_px = 0;
  for (const Rect rect : moved) whole_rows_px += same_columns(rect, last_moved_) ? area(rect) : 0;
  last_moved_ = moved.bounds();
  scrolls_whole_rows_ = 4 * whole_rows_px > 3 * area(last_moved_);
}

Region MoveFinder::compare(ImageView before, ImageView after, const Region& suspect) const {
  Region video;
  for (const Barren& old : barren_) {
    if (old.solid && old.frames >= kSearchBarrenEvery) video |= old.box;
  }
  return find_differences(before, after, suspect - video) |
         find_differences_roughly(before, after, suspect & video);
}

int MoveFinder::barren_frames(Rect box) const {
  const auto alike = std::ranges::find_if(barren_, [&](const Barren& old) {
    return 8 * area(intersection(old.box, box)) >= 7 * area(bounding(old.box, box));
  });
  return alike == barren_.end() ? 0 : alike->frames;
}

}  // namespace framewire
