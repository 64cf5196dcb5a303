#include "feed/untaken_changes.hpp"

#include <algorithm>
#include <new>
#include <utility>

namespace framewire {

void UntakenChanges::set_keeps_moves(bool keeps) {
  keeps_moves_ = keeps;
  if (!keeps) changes_ = changes_.without_shifts();
}

void UntakenChanges::add(const Changes& changes, bool is_whole) noexcept {
  ++picture_count_;
  if (is_whole || is_whole_) return start_over(true);
  try {
    if (keeps_moves_ || changes.shifts.empty()) {
      changes_.append(changes);
    } else {
      changes_.append(changes.without_shifts());
    }
  } catch (const std::bad_alloc&) {
    start_over(true);
  }
}

void UntakenChanges::start_over(bool has_picture) noexcept {
  is_whole_ = true;
  changes_ = {};
  picture_count_ = has_picture ? std::max<std::uint64_t>(picture_count_, 1) : 0;
}

Delivery UntakenChanges::deliver(const Picture& newest) {
  if (is_whole_) changes_.dirty = newest.pixels.bounds();
  Delivery delivery{newest, std::move(changes_), has_picture() ? picture_count_ - 1 : 0};
  changes_ = {};
  picture_count_ = 0;
  is_whole_ = false;
  return delivery;
}

}  // namespace framewire
