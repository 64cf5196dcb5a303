#pragma once

#include "framewire/frame.hpp"
#include "image/region.hpp"

namespace framewire {

// Pixels that all travelled the same way: each one in `to` was at its place minus `by` in the older picture.
struct Shift {
  Region to;
  Point by;
};

using ShiftList = SmallList<Shift, 3>;
using OffsetList = SmallList<Point, 32>;
using MoveList = SmallList<Move, 128>;

// How one picture differs from an older one. The regions are disjoint; all else is the same in both.
struct Changes {
  ShiftList shifts;
  Region dirty;

  bool empty() const { return shifts.empty() && dirty.empty(); }
  // Everything that differs, however it came about.
  Region all() const;
  // The dirty pixels that the shifts brought into view, such as the new lines of a scroll.
  Region exposed() const;

  // Makes these the changes from the same older picture to one that is `next` further on.
  void append(const Changes& next);
  // Joins it to any shift by the same offset. The caller keeps the regions disjoint.
  void add_shift(Region to, Point by);
  // Declares `region` dirty in the newer picture.
  void add_dirty(const Region& region);
  // For one who lacks `unknown` of the older picture: what would be copied from there is dirty instead.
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
