#pragma once

#include <algorithm>
#include <cassert>
#include <cstddef>
#include <cstdint>

#include "framewire/geometry.hpp"

namespace framewire {

inline constexpr int kMaxSide = 16384;
inline constexpr std::int64_t kMaxPixels = std::int64_t{kMaxSide} * 8192;
// Messages and the README put this text after the words "a picture has".
inline constexpr const char* kSizeLimits = "sides of 1 to 16384 pixels, and no more pixels than 16384x8192";

constexpr Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
constexpr Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
constexpr Point operator-(Point a) { return {-a.x, -a.y}; }

constexpr int ceil_div(int value, int divisor) { return (value + divisor - 1) / divisor; }

constexpr Rect rect_of(Size size) { return {0, 0, size.width, size.height}; }
constexpr Rect rect_at(Point origin, Size size) { return {origin.x, origin.y, size.width, size.height}; }
constexpr Rect rect_between(int left, int top, int right, int bottom) {
  return right > left && bottom > top ? Rect{left, top, right - left, bottom - top} : Rect{};
}

constexpr std::int64_t area(Size size) { return std::int64_t{size.width} * size.height; }
constexpr std::int64_t area(Rect rect) { return area(rect.size()); }

// Whether a picture of this size is within the limits.
constexpr bool is_valid(Size size) {
  return std::min(size.width, size.height) >= 1 && std::max(size.width, size.height) <= kMaxSide &&
         area(size) <= kMaxPixels;
}

constexpr Rect translated(Rect rect, Point by) { return rect_at(rect.origin() + by, rect.size()); }

constexpr Rect inflated(Rect rect, int by) {
  return {rect.x - by, rect.y - by, rect.width + 2 * by, rect.height + 2 * by};
}

constexpr Rect intersection(Rect a, Rect b) {
  return rect_between(std::max(a.x, b.x), std::max(a.y, b.y), std::min(a.right(), b.right()),
                      std::min(a.bottom(), b.bottom()));
}

// The smallest rectangle that holds both.
constexpr Rect bounding(Rect a, Rect b) {
  if (a.empty()) return b;
  if (b.empty()) return a;
  return rect_between(std::min(a.x, b.x), std::min(a.y, b.y), std::max(a.right(), b.right()),
                      std::max(a.bottom(), b.bottom()));
}

constexpr bool contains(Rect outer, Rect inner) {
  return inner.x >= outer.x && inner.y >= outer.y && inner.right() <= outer.right() &&
         inner.bottom() <= outer.bottom();
}

// Whether the two rectangles have the same columns, and together make one rectangle.
constexpr bool is_right_above(Rect above, Rect below) {
  return above.x == below.x && above.width == below.width && above.bottom() == below.y;
}

constexpr Rect centred(Size inner, Rect outer) {
  return rect_at({outer.x + (outer.width - inner.width) / 2, outer.y + (outer.height - inner.height) / 2},
                 inner);
}

// The largest rectangle of the picture's shape that fits in the middle of `room`.
constexpr Rect fit(Size picture, Size room) {
  if (!is_valid(picture)) return {};
  const auto in_proportion = [](std::int64_t side, int to, int from) {
    return static_cast<int>(std::max<std::int64_t>(1, (side * to + from / 2) / from));
  };
  const int height = in_proportion(picture.height, room.width, picture.width);
  const int width = in_proportion(picture.width, room.height, picture.height);
  return centred(height <= room.height ? Size{room.width, height} : Size{width, room.height}, rect_of(room));
}

// Maps a pixel to the one under its centre when the picture is stretched from `from` to `to`. A pixel outside
// the picture is first moved to the nearest one inside.
constexpr Point rescaled_pixel(Point pixel, Size from, Size to) {
  const auto along = [](int position, int from_side, int to_side) {
    const std::int64_t inside = std::clamp(position, 0, from_side - 1);
    return static_cast<int>((2 * inside + 1) * to_side / (std::int64_t{2} * from_side));
  };
  return {along(pixel.x, from.width, to.width), along(pixel.y, from.height, to.height)};
}

// The columns and rows of the square cells that `rect` touches. The corner of `rect` must not be negative.
constexpr Rect cells_touched(Rect rect, int cell_px) {
  if (rect.empty()) return {};
  return rect_between(rect.x / cell_px, rect.y / cell_px, ceil_div(rect.right(), cell_px),
                      ceil_div(rect.bottom(), cell_px));
}

// Comparing, caching and coding all work on one grid of square tiles.
inline constexpr int kTileSide = 64;
inline constexpr std::int64_t kTilePx = std::int64_t{kTileSide} * kTileSide;

// The number of a tile among those of the picture, row by row.
constexpr std::size_t tile_index(Rect tile, Size picture) {
  return static_cast<std::size_t>(tile.y / kTileSide) * ceil_div(picture.width, kTileSide) +
         tile.x / kTileSide;
}

// Appends `rect` to a list, or widens the list's last rectangle if `rect` continues its row.
void append_to_row(auto& rects, Rect rect) {
  const bool continues = !rects.empty() && rects.back().right() == rect.x && rects.back().y == rect.y &&
                         rects.back().height == rect.height;
  if (continues) {
    rects.back().width += rect.width;
  } else {
    rects.push_back(rect);
  }
}

// Calls visit(tile) for each tile that `rect` touches, row by row. Tiles end at the picture's edges.
template <typename Visit>
void for_each_tile(Rect rect, Size picture, Visit visit) {
  const Rect cells = cells_touched(rect, kTileSide);
  for (int row = cells.y; row < cells.bottom(); ++row) {
    for (int column = cells.x; column < cells.right(); ++column) {
      visit(intersection({column * kTileSide, row * kTileSide, kTileSide, kTileSide}, rect_of(picture)));
    }
  }
}

template <typename Visit>
void for_each_point(Rect rect, Visit visit) {
  for (int y = rect.y; y < rect.bottom(); ++y) {
    for (int x = rect.x; x < rect.right(); ++x) visit(Point{x, y});
  }
}

// Cuts `rect` into rectangles no larger than `most`, and visits them row by row from the corner of `rect`.
template <typename Visit>
void for_each_piece(Rect rect, Size most, Visit visit) {
  assert(rect.empty() || (most.width > 0 && most.height > 0));
  for (int y = rect.y; y < rect.bottom(); y += most.height) {
    for (int x = rect.x; x < rect.right(); x += most.width) visit(intersection(rect, rect_at({x, y}, most)));
  }
}

}  // namespace framewire
