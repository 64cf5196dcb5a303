#pragma once

#include "change/changes.hpp"
#include "change/row_hashes.hpp"

namespace framewire {

// Compositors, browsers and GDI call a whole screen or window damaged when a caret blinks. While that goes
// on, this rules out rows by their hashes. It must see every picture of one stream, in order.
class RowFilter {
 public:
  // Takes from `damage` rows that are the same as in the picture before.
  Region narrow(ImageView picture, const Region& damage);
  // What really changed in that picture, which may have been scaled to `size` since. Where much does, hashing
  // is only more work, and it stops.
  void learn(const Changes& changes, Size size);

 private:
  Size size_;
  Rect watched_;            // the last damage that was one large rectangle
  bool repainted_ = false;  // whether that was the damage of the last picture
  int quiet_frames_ = 0;
  RowHashes hashes_;
};

}  // namespace framewire
