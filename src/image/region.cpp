#include "image/region.hpp"

#include <limits>

namespace framewire {
namespace {

using RectSpan = std::span<const Rect>;

// Walks a region's rectangles as intervals along one axis: its bands downwards, or one band's to the right.
template <int Rect::*kStart, int Rect::*kLength>
class Walk {
 public:
  explicit Walk(RectSpan rects) : rest_(rects) { advance(); }

  bool done() const { return here_.empty(); }
  int start() const { return done() ? std::numeric_limits<int>::max() : here_.front().*kStart; }
  int stop() const { return start() + here_.front().*kLength; }
  RectSpan here() const { return here_; }

  void advance() {
    std::size_t count = 0;
    while (count < rest_.size() && rest_[count].*kStart == rest_.front().*kStart) ++count;
    here_ = rest_.first(count);
    rest_ = rest_.subspan(count);
  }

 private:
  RectSpan here_;
  RectSpan rest_;
};

using Down = Walk<&Rect::y, &Rect::height>;
using Across = Walk<&Rect::x, &Rect::width>;

// Cuts an axis wherever either walk starts or stops, and calls visit(start, stop, what a has there, what b
// has there) for each stretch in which either has something.
template <typename Axis, typename Visit>
void sweep(Axis a, Axis b, Visit visit) {
  for (int at = std::numeric_limits<int>::min(); !a.done() || !b.done();) {
    at = std::max(at, std::min(a.start(), b.start()));
    const bool in_a = a.start() <= at;
    const bool in_b = b.start() <= at;
    const int stop = std::min(in_a ? a.stop() : a.start(), in_b ? b.stop() : b.start());
    visit(at, stop, in_a ? a.here() : RectSpan{}, in_b ? b.here() : RectSpan{});
    at = stop;
    if (in_a && a.stop() == at) a.advance();
    if (in_b && b.stop() == at) b.advance();
  }
}

bool continues(Rect above, Rect below) {
  return above.x == below.x && above.width == below.width && above.bottom() == below.y;
}

}  // namespace

template <typename Keep>
Region Region::combine(const Region& a, const Region& b, Keep keep) {
  Region result;
  auto& rects = result.rects_;
  std::size_t last_band = 0;
  sweep(Down(a), Down(b), [&](int top, int bottom, RectSpan band_a, RectSpan band_b) {
    const std::size_t band = rects.size();
    sweep(Across(band_a), Across(band_b), [&](int left, int right, RectSpan of_a, RectSpan of_b) {
      if (!keep(!of_a.empty(), !of_b.empty())) return;
      if (rects.size() > band && rects.back().right() == left) {
        rects.back().width += right - left;
      } else {
        rects.push_back({left, top, right - left, bottom - top});
      }
    });

    const std::span above(rects.data() + last_band, band - last_band);
    if (std::ranges::equal(above, RectSpan(result).subspan(band), continues)) {
      for (Rect& rect : above) rect.height += bottom - top;
      rects.resize(band);
    } else {
      last_band = band;
    }
  });
  return result;
}

Region operator|(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return a.empty() ? b : a;
  return Region::combine(a, b, [](bool in_a, bool in_b) { return in_a || in_b; });
}

Region operator&(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return {};
  return Region::combine(a, b, [](bool in_a, bool in_b) { return in_a && in_b; });
}

Region operator-(const Region& a, const Region& b) {
  if (a.empty() || b.empty()) return a;
  return Region::combine(a, b, [](bool in_a, bool in_b) { return in_a && !in_b; });
}

// NOLINTNEXTLINE(misc-no-recursion): it halves the list
Region::Region(std::span<const Rect> rects) {
  const std::size_t half = rects.size() / 2;
  if (half > 0) {
    *this = Region(rects.first(half)) | Region(rects.subspan(half));
  } else if (!rects.empty() && !rects.front().empty()) {
    rects_.push_back(rects.front());
  }
}

std::int64_t Region::area() const {
  std::int64_t total = 0;
  for (const Rect rect : *this) total += framewire::area(rect);
  return total;
}

Rect Region::bounds() const {
  Rect box;
  for (const Rect rect : *this) box = bounding(box, rect);
  return box;
}

bool Region::covers(Rect rect) const {
  std::int64_t covered = 0;
  for (const Rect own : rects_beside(rect)) covered += framewire::area(intersection(own, rect));
  return rect.empty() || covered == framewire::area(rect);
}

bool Region::touches(Rect rect) const {
  return std::ranges::any_of(rects_beside(rect), [&](Rect own) { return !intersection(own, rect).empty(); });
}

std::span<const Rect> Region::rects_beside(Rect rect) const {
  const Rect* first = std::partition_point(begin(), end(), [&](Rect own) { return own.bottom() <= rect.y; });
  return {first, std::partition_point(first, end(), [&](Rect own) { return own.y < rect.bottom(); })};
}

Region Region::translated(Point by) const {
  Region result = *this;
  for (Rect& rect : result.rects_) rect = framewire::translated(rect, by);
  return result;
}

Region Region::simplified(std::size_t max_rects) const {
  Region result = *this;
  for (int grid = 16; result.rect_count() > std::max<std::size_t>(max_rects, 1); grid *= 2) {
    const Rect limit = result.bounds();
    // They overlap then, until the constructor has joined them.
    for (Rect& rect : result.rects_) {
      const Rect local = framewire::translated(rect, -limit.origin());
      const Rect cells =
          rect_between(local.x / grid * grid, local.y / grid * grid, ceil_div(local.right(), grid) * grid,
                       ceil_div(local.bottom(), grid) * grid);
      rect = intersection(limit, framewire::translated(cells, limit.origin()));
    }
    result = Region(RectSpan(result));
  }
  return result;
}

}  // namespace framewire
