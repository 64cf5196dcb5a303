#include "image/region.hpp"

#include <algorithm>
#include <cassert>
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

// Cuts an axis wherever an interval of either walk starts or stops. For each stretch in which either walk has
// rectangles, calls visit(start, stop, rectangles of a, rectangles of b).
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

Rect bounds_of(RectSpan rects) {
  Rect box;
  for (const Rect rect : rects) box = bounding(box, rect);
  return box;
}

// Sees the common cases that need no sweep: nothing inside, the same region twice, or one rectangle around
// all.
bool plainly_covers(const Region& outer, const Region& inner) {
  return inner.empty() || outer == inner ||
         (outer.rect_count() == 1 && contains(outer.bounds(), inner.bounds()));
}

// Snaps to ever coarser grids until few enough rectangles are left.
Region coarsened(RectSpan rects, std::size_t max_rects) {
  constexpr int kFinestCellPx = 16;
  const Rect limit = bounds_of(rects);
  for (int cell_px = kFinestCellPx;; cell_px *= 2) {
    const Region cells = Region::snapped(rects, cell_px, limit.origin());
    if (cells.rect_count() <= std::max<std::size_t>(max_rects, 1)) return cells & limit;
  }
}

}  // namespace

std::size_t Region::join_bands(std::size_t band_above, std::size_t band) {
  const std::span above(rects_.data() + band_above, band - band_above);
  const RectSpan below = RectSpan(*this).subspan(band);
  if (below.empty() || !std::ranges::equal(above, below, is_right_above)) return band;
  for (Rect& rect : above) rect.height += below.front().height;
  rects_.resize(band);
  return band_above;
}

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
    last_band = result.join_bands(last_band, band);
  });
  return result;
}

Region operator|(const Region& a, const Region& b) {
  if (plainly_covers(a, b)) return a;
  if (plainly_covers(b, a)) return b;
  return Region::combine(a, b, [](bool in_a, bool in_b) { return in_a || in_b; });
}

Region operator&(const Region& a, const Region& b) {
  if (plainly_covers(a, b)) return b;
  if (plainly_covers(b, a)) return a;
  return Region::combine(a, b, [](bool in_a, bool in_b) { return in_a && in_b; });
}

Region operator-(const Region& a, const Region& b) {
  if (b.empty()) return a;
  if (plainly_covers(b, a)) return {};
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

Rect Region::bounds() const { return bounds_of(*this); }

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
  return rect_count() <= max_rects ? *this : coarsened(*this, max_rects);
}

Region Region::around(std::span<const Rect> rects, std::size_t max_rects) {
  return rects.size() <= max_rects ? Region(rects).simplified(max_rects) : coarsened(rects, max_rects);
}

Region Region::snapped(std::span<const Rect> rects, int cell_px, Point origin) {
  assert(cell_px > 0);
  const auto cells_of = [&](Rect rect) {
    return cells_touched(framewire::translated(rect, -origin), cell_px);
  };
  const Rect grid = cells_of(bounds_of(rects));
  SmallList<std::uint8_t, 4096> touched(framewire::area(grid));
  for (const Rect rect : rects) {
    const Rect cells = framewire::translated(cells_of(rect), -grid.origin());
    for (int y = cells.y; y < cells.bottom() && !cells.empty(); ++y) {
      std::fill_n(&touched[y * grid.width + cells.x], cells.width, 1);
    }
  }

  Region result;
  std::size_t last_band = 0;
  for (int y = 0; y < grid.height; ++y) {
    const std::size_t band = result.rects_.size();
    const std::uint8_t* row = &touched[y * grid.width];
    for (int x = 0; x < grid.width; ++x) {
      if (row[x] == 0) continue;
      if (x > 0 && row[x - 1] != 0) {
        result.rects_.back().width += cell_px;
      } else {
        const Point corner{(grid.x + x) * cell_px, (grid.y + y) * cell_px};
        result.rects_.push_back(rect_at(origin + corner, {cell_px, cell_px}));
      }
    }
    last_band = result.join_bands(last_band, band);
  }
  return result;
}

Region Region::inflated(int by) const {
  RectList rects;
  for (const Rect rect : *this) rects.push_back(framewire::inflated(rect, by));
  return Region(rects);
}

}  // namespace framewire
