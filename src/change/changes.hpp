#pragma once

#include "framewire/frame.hpp"
#include "image/region.hpp"

namespace framewire {

// Pixels that all moved by the same offset. Each pixel in `to` was at its position minus `by` in the older
// picture.
struct Shift {
  Region to;
  Point by;
};

using ShiftList = SmallList<Shift, 3>;
using OffsetList = SmallList<Point, 32>;
using MoveList = SmallList<Move, 128>;

// How one picture differs from an older one. The shifts and the dirty region are disjoint, and all else is
// the same in both.
struct Changes {
  ShiftList shifts;
  Region dirty;
  // Where a video has shown a new frame. That includes any pixels of the video that happen not to be dirty.
  Region video;

  bool empty() const { return shifts.empty() && dirty.empty(); }
  // Everything that differs, whether moved or dirty.
  Region all() const;
  // The same changes for a consumer that cannot move pixels.
  Changes without_shifts() const { return {.dirty = all(), .video = video}; }
  // The dirty pixels that the shifts brought into view, such as the new lines of a scroll.
  Region exposed() const;

  // Extends these changes by the `next` ones, so that they lead from the same older picture to the newest.
  void append(const Changes& next);
  // Adds a shift, or extends the shift that has the same offset. `to` must not overlap another shift.
  void add_shift(Region to, Point by);
  // Declares `region` dirty in the newer picture.
  void add_dirty(const Region& region);
  // For a consumer that lacks the region `unknown` of the older picture. Pixels that would be copied from
  // there become dirty instead.
  void forget_source(const Region& unknown);
};

// Changes that can be applied in place: the moves in order, then the dirty pixels. No move reads a pixel
// that an earlier one wrote.
struct OrderedChanges {
  MoveList moves;
  Region dirty;
};

OrderedChanges in_order(const Changes& changes);

}  // namespace framewire
