#pragma once

#include <vector>

#include "change/hash.hpp"

namespace framewire {

inline bool same_columns(Rect a, Rect b) { return a.x == b.x && a.width == b.width; }

// Comparing is limited by memory, and reads two pictures. This reads one, by remembering a hash of each row
// of an area. For every picture of a stream, in order, call either compare() or forget().
class RowHashes {
 public:
  // The rows of `area` that are not known to equal the row `shift_y` above them in the picture before.
  Region compare(ImageView picture, Rect area, int shift_y = 0);
  // The picture may have changed here.
  void forget(const Region& damage);

 private:
  Rect area_;
  std::vector<Hash> hashes_;   // for each of its rows, or zero where unknown
  std::vector<Hash> earlier_;  // kept for its memory
};

}  // namespace framewire
