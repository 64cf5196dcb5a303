#pragma once

#include <optional>
#include <vector>

#include "change/hash.hpp"

namespace framewire {

// Remembers a hash of each row of an area. Comparing is limited by memory bandwidth and reads two pictures,
// whereas hashing reads only the new one. For every picture of a stream, in order, call either update() or
// forget().
class RowHashes {
 public:
  void update(ImageView picture, Rect area);
  // As update(), for areas that lie side by side in the same rows. One pass serves all of them, because
  // memory is read fastest in order.
  static void update_together(ImageView picture, std::span<RowHashes> all, std::span<const Rect> areas);
  // Forgets the hashes of the rows that `damage` touches.
  void forget(const Region& damage);

  // After update(), returns the rows that are known to equal the row `shift_y` above them in the picture
  // before.
  Region matching_rows(int shift_y = 0) const;
  // After update(), returns the vertical shift that explains the most changed rows, if it explains an eighth
  // of them.
  std::optional<int> likeliest_shift() const;

 private:
  void begin(Rect area);
  bool matches(int y, int shift_y) const;

  Rect area_;
  std::vector<Hash> hashes_;  // one for each row of the area; zero where unknown
  int earlier_top_ = 0;
  std::vector<Hash> earlier_;
};

}  // namespace framewire
