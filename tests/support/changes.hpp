#pragma once

#include "change/changes.hpp"
#include "support/images.hpp"

namespace framewire::test {

// Brings a mirror up to date in place, and fails if a move reads what an earlier one wrote.
inline void apply_changes(const Changes& changes, ImageView newer, MutableImageView mirror) {
  const OrderedChanges ordered = in_order(changes);
  Region written;
  for (const Move& move : ordered.moves) {
    ASSERT_FALSE(written.touches(rect_at(move.from, move.to.size())));
    move_pixels(mirror, move.from, move.to);
    written |= move.to;
  }
  copy_pixels(newer, mirror, ordered.dirty);
}

}  // namespace framewire::test
