#pragma once

#include <optional>
#include <vector>

#include "change/hash.hpp"

namespace framewire {

// Comparing is limited by memory, and reads two pictures. This reads one, by remembering a hash of each row
// of an area. For every picture of a stream, in order, call either update() or forget().
class RowHashes {
 public:
  void update(ImageView picture, Rect area);
  // The same for areas that lie side by side in the same rows. Memory is read fastest in its own order.
  static void update_together(ImageView picture, std::span<RowHashes> all, std::span<const Rect> areas);
  // The picture may have changed here.
  void forget(const Region& damage);

  // After update(): the rows that are known to equal the row `shift_y` above them in the picture before.
  Region matching_rows(int shift_y = 0) const;
  // After update(): the shift that explains most of the changed rows, if one explains a fair share.
  std::optional<int> likeliest_shift() const;

 private:
  void begin(Rect area);
  bool matches(int y, int shift_y) const;

  Rect area_;
  std::vector<Hash> hashes_;  // for each of its rows, or zero where unknown
  int earlier_top_ = 0;
  std::vector<Hash> earlier_;
};

}  // namespace framewire
