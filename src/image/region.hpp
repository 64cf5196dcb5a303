#pragma once

#include <cstddef>
#include <span>

#include "base/small_list.hpp"
#include "image/geometry.hpp"

namespace framewire {

// For collecting the rectangles of a region.
using RectList = SmallList<Rect, 256>;

// A set of pixels, held as disjoint rectangles in bands: top to bottom, then left to right. The rectangles of
// a band have the same rows. Rectangles are joined wherever possible, so equal sets have equal rectangles.
class Region {
 public:
  Region() noexcept {}  // NOLINT(modernize-use-equals-default): `Region{}` would then clear all its room
  Region(Rect rect) {   // NOLINT(google-explicit-constructor): a rectangle is a region
    if (!rect.empty()) rects_.push_back(rect);
  }
  // The rectangles may overlap. This constructor is much faster than adding them one by one.
  explicit Region(std::span<const Rect> rects);
  // As Region(rects).simplified(max_rects), in a time that grows only with the number of rectangles.
  static Region around(std::span<const Rect> rects, std::size_t max_rects);
  // The cells that the rectangles touch, on a grid that starts at `origin`. No rectangle may start left of or
  // above `origin`.
  static Region snapped(std::span<const Rect> rects, int cell_px, Point origin = {});

  bool empty() const { return rects_.empty(); }
  std::size_t rect_count() const { return rects_.size(); }
  const Rect* begin() const { return rects_.data(); }
  const Rect* end() const { return rects_.data() + rects_.size(); }

  std::int64_t area() const;
  Rect bounds() const;
  bool covers(Rect rect) const;
  bool touches(Rect rect) const;

  Region translated(Point by) const;
  Region inflated(int by) const;
  // A superset of at most `max_rects` rectangles within the same bounds, made by snapping to a grid.
  Region simplified(std::size_t max_rects) const;

  Region& operator|=(const Region& other) { return other.empty() ? *this : *this = *this | other; }
  Region& operator&=(const Region& other) { return *this = *this & other; }
  Region& operator-=(const Region& other) { return other.empty() ? *this : *this = *this - other; }
  bool operator==(const Region& other) const = default;

  friend Region operator|(const Region& a, const Region& b);
  friend Region operator&(const Region& a, const Region& b);
  friend Region operator-(const Region& a, const Region& b);

 private:
  // The pixels for which `keep(in a, in b)` holds.
  template <typename Keep>
  static Region combine(const Region& a, const Region& b, Keep keep);
  // Joins the last band, which starts at index `band`, to the band above if both have the same columns.
  // Returns the index at which the last band then starts.
  std::size_t join_bands(std::size_t band_above, std::size_t band);
  // The rectangles that share a row with `rect`.
  std::span<const Rect> rects_beside(Rect rect) const;

  // Room for the region of scrolling text. More inline room would overflow a small stack.
  SmallList<Rect, 96> rects_;
};

}  // namespace framewire
