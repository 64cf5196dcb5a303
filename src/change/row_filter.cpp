#include "change/row_filter.hpp"

namespace framewire {
namespace {

// A slow video leaves fewer quiet frames than this between its own, so it never starts the hashing.
constexpr int kQuietFramesBeforeHashing = 6;
// Damage counts as a repaint if it is one rectangle that covers at least this fraction of the picture: 4
// means a quarter.
constexpr int kRepaintedParts = 4;
// A frame is quiet if it changes less than this fraction of the repainted rows: 3 means a third.
constexpr int kQuietParts = 3;

}  // namespace

Region RowFilter::narrow(ImageView picture, const Region& damage) {
  repainted_ = damage.rect_count() == 1 && kRepaintedParts * damage.area() >= area(picture.size);
  const bool resized = size_ != picture.size;
  size_ = picture.size;
  if (resized) hashes_ = {};
  if (resized || (repainted_ && damage.bounds() != watched_)) {
    watched_ = damage.bounds();
    quiet_frames_ = 0;
  }
  if (repainted_ && quiet_frames_ >= kQuietFramesBeforeHashing) {
    hashes_.update(picture, watched_);
    return damage - hashes_.matching_rows();
  }
  hashes_.forget(damage);
  return damage;
}

void RowFilter::learn(const Changes& changes, Size size) {
  if (!repainted_) return;
  std::int64_t rows = 0;
  int counted_to = 0;
  for (const Rect rect : changes.all()) {
    if (rect.y >= counted_to) rows += rect.height;
    counted_to = rect.bottom();
  }
  const bool quiet = kQuietParts * rows * size_.height < std::int64_t{watched_.height} * size.height;
  quiet_frames_ = quiet ? std::min(quiet_frames_ + 1, kQuietFramesBeforeHashing) : 0;
}

}  // namespace framewire
