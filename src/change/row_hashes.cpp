#include "change/row_hashes.hpp"

#include <utility>

namespace framewire {

Region RowHashes::compare(ImageView picture, Rect area, int shift_y) {
  const Rect known = std::exchange(area_, {});
  earlier_.swap(hashes_);
  if (!same_columns(known, area)) earlier_.clear();
  hashes_.resize(area.height);

  RectList changed;
  for (int y = area.y; y < area.bottom(); ++y) {
    const Hash now = hashes_[y - area.y] = hash_pixels(std::span(picture.at({area.x, y}), area.width));
    const int source = y - shift_y - known.y;
    if (source >= 0 && source < std::ssize(earlier_) && earlier_[source] == now) continue;
    if (!changed.empty() && changed.back().bottom() == y) {
      ++changed.back().height;
    } else {
      changed.push_back({area.x, y, area.width, 1});
    }
  }
  area_ = area;
  return Region(changed);
}

void RowHashes::forget(const Region& damage) {
  for (const Rect rect : (damage & area_)) std::fill_n(&hashes_[rect.y - area_.y], rect.height, Hash{});
}

}  // namespace framewire
