#include "change/row_filter.hpp"

#include <utility>

namespace framewire {
namespace {

// More than a slow video leaves between its frames.
constexpr int kQuietFramesBeforeHashing = 6;

}  // namespace

Region RowFilter::narrow(ImageView picture, const Region& damage) {
  repainted_ = damage.rect_count() == 1 && 4 * damage.area() >= area(picture.size);
  const bool resized = std::exchange(size_, picture.size) != picture.size;
  if (resized || (repainted_ && damage.bounds() != watched_)) {
    watched_ = damage.bounds();
    hashes_.assign(watched_.height, {});
    quiet_frames_ = 0;
  }
  if (!repainted_ || quiet_frames_ < kQuietFramesBeforeHashing) {
    forget(damage);
    return damage;
  }

  RectList changed;
  const ImageView rows = picture.crop(watched_);
  for (int y = 0; y < watched_.height; ++y) {
    const Hash now = hash_pixels(std::span(rows.row(y), watched_.width));
    if (std::exchange(hashes_[y], now) == now) continue;
    if (!changed.empty() && changed.back().bottom() == watched_.y + y) {
      ++changed.back().height;
    } else {
      changed.push_back({watched_.x, watched_.y + y, watched_.width, 1});
    }
  }
  return Region(changed);
}

void RowFilter::learn(const Changes& changes, Size size) {
  if (!repainted_) return;
  std::int64_t rows = 0;
  int counted_to = 0;
  for (const Rect rect : changes.all()) {
    if (rect.y >= counted_to) rows += rect.height;
    counted_to = rect.bottom();
  }
  const bool quiet = 3 * rows * size_.height < std::int64_t{watched_.height} * size.height;
  quiet_frames_ = quiet ? std::min(quiet_frames_ + 1, kQuietFramesBeforeHashing) : 0;
}

void RowFilter::forget(const Region& damage) {
  for (const Rect rect : damage& watched_) std::fill_n(&hashes_[rect.y - watched_.y], rect.height, Hash{});
}

}  // namespace framewire
