#include "change/changes.hpp"

#include <algorithm>
#include <cassert>
#include <tuple>

namespace framewire {
namespace {

// These limits bound the memory and time that a consumer costs, however many frames it skips.
constexpr std::size_t kMaxShifts = 6;
constexpr std::size_t kMaxShiftRects = 512;
constexpr std::size_t kMaxDirtyRects = 1024;

void sort_largest_first(ShiftList& shifts) {
  std::ranges::sort(shifts, std::greater{}, [](const Shift& shift) { return shift.to.area(); });
}

void keep_small(Changes& changes) {
  sort_largest_first(changes.shifts);
  for (std::size_t i = changes.shifts.size(); i-- > 0;) {
    if (i < kMaxShifts && changes.shifts[i].to.rect_count() <= kMaxShiftRects) continue;
    changes.dirty |= changes.shifts[i].to;
    changes.shifts.erase(changes.shifts.begin() + static_cast<std::ptrdiff_t>(i));
  }
  if (changes.dirty.rect_count() > kMaxDirtyRects)
    changes.add_dirty(changes.dirty.simplified(kMaxDirtyRects / 4));
}

void drop_empty(ShiftList& shifts) {
  erase_where(shifts, [](const Shift& shift) { return shift.to.empty(); });
}

}  // namespace

Region Changes::all() const {
  Region result = dirty;
  for (const Shift& shift : shifts) result |= shift.to;
  return result;
}

Region Changes::exposed() const {
  // A small patch that jumped far says nothing about all that lies on its way.
  constexpr int kMaxSweptPerMoved = 4;
  Region left_behind;
  for (const Shift& shift : shifts) {
    const Rect box = shift.to.bounds();
    const Rect swept = bounding(box, translated(box, -shift.by));
    if (area(swept) > kMaxSweptPerMoved * shift.to.area()) continue;
    // The strip is twice as deep as the shift, because blank lines that come into view count as moved.
    left_behind |= Region(swept) - translated(swept, shift.by + shift.by);
  }
  return dirty & left_behind;
}

void Changes::append(const Changes& next) {
  if (empty()) {
    *this = next;
    return keep_small(*this);
  }
  const Region changed_first = all();
  const Region changed_next = next.all();
  Changes both{.dirty = (dirty - changed_next) | next.dirty,
               .video = ((video - changed_next) | next.video).simplified(kMaxDirtyRects)};
  for (const Shift& first : shifts) both.add_shift(first.to - changed_next, first.by);
  // The pixels that `next` moves were dirty, or already moved, or untouched. Each case has a step below.
  for (const Shift& second : next.shifts) {
    both.dirty |= second.to & dirty.translated(second.by);
    for (const Shift& first : shifts) {
      both.add_shift(second.to & first.to.translated(second.by), first.by + second.by);
    }
    both.add_shift(second.to - changed_first.translated(second.by), second.by);
  }
  keep_small(both);
  *this = std::move(both);
}

void Changes::add_shift(Region to, Point by) {
  assert(std::ranges::all_of(shifts, [&](const Shift& shift) { return (shift.to & to).empty(); }));
  if (to.empty() || by == Point{}) return;
  const auto same = std::ranges::find(shifts, by, &Shift::by);
  if (same == shifts.end()) {
    shifts.push_back({std::move(to), by});
  } else {
    same->to |= to;
  }
}

void Changes::add_dirty(const Region& region) {
  if (region.empty()) return;
  dirty |= region;
  for (Shift& shift : shifts) shift.to -= region;
  drop_empty(shifts);
}

void Changes::forget_source(const Region& unknown) {
  for (const Shift& shift : shifts) dirty |= shift.to & unknown.translated(shift.by);
  for (Shift& shift : shifts) shift.to -= dirty;
  drop_empty(shifts);
}

OrderedChanges in_order(const Changes& changes) {
  ShiftList shifts = changes.shifts;
  sort_largest_first(shifts);

  OrderedChanges result{.dirty = changes.dirty};
  Region written;
  for (const Shift& shift : shifts) {
    const Region safe = shift.to - written.translated(shift.by);
    result.dirty |= shift.to - safe;
    written |= safe;

    const auto first = static_cast<std::ptrdiff_t>(result.moves.size());
    for (const Rect to : safe) result.moves.push_back({to.origin() - shift.by, to});
    // The rectangle that lies furthest in the direction of the shift moves first. Its source is then free to
    // be overwritten by the rectangles behind it.
    std::ranges::sort(result.moves.begin() + first, result.moves.end(), {}, [&](const Move& move) {
      return std::tuple(shift.by.y > 0 ? -move.to.y : move.to.y, shift.by.x > 0 ? -move.to.x : move.to.x);
    });
  }
  return result;
}

}  // namespace framewire
