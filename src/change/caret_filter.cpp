#include "change/caret_filter.hpp"

#include <boost/container_hash/hash.hpp>

#include <utility>

#include "image/geometry.hpp"

namespace framewire {
namespace {

// A block in large type on a dense screen is about this large.
constexpr Size kLargestCaret{48, 96};
constexpr int kShortestCaretPx = 8;
constexpr int kThickestLinePx = 4;

bool is_same_colour(Pixel a, Pixel b) { return ((a ^ b) & kColourMask) == 0; }

bool fits_caret(Rect box) { return box.width <= kLargestCaret.width && box.height <= kLargestCaret.height; }

struct Difference {
  Rect box;
  std::int64_t pixel_count = 0;
};

// Stops once the box is too large for a caret.
Difference difference_of(ImageView before, ImageView after, const Region& dirty) {
  Difference difference;
  for (const Rect rect : dirty) {
    for (int y = rect.y; y < rect.bottom(); ++y) {
      for (int x = rect.x; x < rect.right(); ++x) {
        if (is_same_colour(before.row(y)[x], after.row(y)[x])) continue;
        difference.box = bounding(difference.box, {x, y, 1, 1});
        ++difference.pixel_count;
        if (!fits_caret(difference.box)) return difference;
      }
    }
  }
  return difference;
}

std::uint64_t hash_of_colours(ImageView picture, Rect box) {
  std::size_t hash = 0;
  for_each_point(box, [&](Point at) { boost::hash_combine(hash, *picture.at(at) & kColourMask); });
  return hash;
}

// Whether the column just beside the box has the colours of the box's own column `x`.
bool continues_beside(ImageView picture, Rect box, int x, int x_beside) {
  if (x_beside < 0 || x_beside >= picture.size.width) return false;
  for (int y = box.y; y < box.bottom(); ++y) {
    if (!is_same_colour(picture.row(y)[x], picture.row(y)[x_beside])) return false;
  }
  return true;
}

// A step of a progress bar has a caret's shape too, but only moves the edge between two areas.
bool moves_an_edge(ImageView before, ImageView after, Rect box) {
  const auto continues_left = [&](ImageView picture) {
    return continues_beside(picture, box, box.x, box.x - 1);
  };
  const auto continues_right = [&](ImageView picture) {
    return continues_beside(picture, box, box.right() - 1, box.right());
  };
  return (continues_left(after) && continues_right(before)) ||
         (continues_left(before) && continues_right(after));
}

// A bar, a block or an underline changes nearly all the pixels of its box, which a letter does not.
bool has_caret_shape(const Difference& difference) {
  const auto [x, y, width, height] = difference.box;
  const bool is_upright = height >= kShortestCaretPx && 3 * width <= 2 * height;
  const bool is_underline = height <= kThickestLinePx && width > kThickestLinePx;
  return (is_upright || is_underline) && 4 * difference.pixel_count >= 3 * area(difference.box);
}

}  // namespace

bool CaretFilter::is_real_change(ImageView before, ImageView after, const Region& dirty) {
  const Difference difference = difference_of(before, after, dirty);
  const Rect box = difference.box;
  if (box.empty()) return false;
  const std::optional<SmallChange> last = std::exchange(last_, std::nullopt);
  if (!fits_caret(box)) return true;

  const bool is_like_caret = has_caret_shape(difference) && !moves_an_edge(before, after, box);
  last_ = {box, hash_of_colours(before, box), is_like_caret};
  if (last && last->box == box && last->hash_before == hash_of_colours(after, box)) return false;
  if (!is_like_caret) return true;
  if (!last || !last->has_caret_shape) return false;
  // Some programs fade their bar in and out, in many steps.
  const bool is_fading = box.width <= kThickestLinePx && !intersection(box, last->box).empty();
  return !is_fading;
}

}  // namespace framewire
