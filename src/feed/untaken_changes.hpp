#pragma once

#include <cstdint>

#include "feed/picture.hpp"

namespace framewire {

// What one consumer has missed: the changes that lead from the picture that it took last to the newest.
class UntakenChanges {
 public:
  bool has_picture() const { return picture_count_ > 0; }
  bool keeps_moves() const { return keeps_moves_; }
  std::uint64_t picture_count() const { return picture_count_; }

  // Without moves, the place that pixels moved to counts as dirty.
  void set_keeps_moves(bool keeps);
  // Counts one more picture. If memory runs out, the next delivery is dirty all over.
  void add(const Changes& changes, bool is_whole) noexcept;
  // Makes the next delivery dirty all over. `has_picture` tells whether the feed has a picture for it now.
  void start_over(bool has_picture) noexcept;
  Delivery deliver(const Picture& newest);

 private:
  Changes changes_;
  std::uint64_t picture_count_ = 0;
  bool is_whole_ = true;
  bool keeps_moves_ = false;
};

}  // namespace framewire
