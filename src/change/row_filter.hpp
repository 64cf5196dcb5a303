#pragma once

#include "change/changes.hpp"
#include "change/row_hashes.hpp"

namespace framewire {

// Compositors, browsers and GDI report a whole screen or window as damaged when a caret blinks. While that
// goes on, the filter rules out unchanged rows by their hashes. A filter must see every picture of one
// stream, in order.
class RowFilter {
 public:
  // Returns `damage` without the rows that are the same as in the picture before.
  Region narrow(ImageView picture, const Region& damage);
  // Tells the filter what really changed in the picture that narrow() last saw, which may have been scaled to
  // `size` since. Where much changes, hashing only adds work, so the filter stops hashing.
  void learn(const Changes& changes, Size size);

 private:
  Size size_;
  Rect watched_;            // the last damage that was one large rectangle
  bool repainted_ = false;  // whether the last picture's damage was `watched_`
  int quiet_frames_ = 0;
  RowHashes hashes_;
};

}  // namespace framewire
