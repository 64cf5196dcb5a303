#include "change/differences.hpp"

#include <array>
#include <cassert>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "change/differences.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace framewire::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// One tile of a band, and the box around the differences seen in it so far. Columns count from the band's
// left.
struct Tile {
  int begin, end;
  int left, top, right, bottom;
};

HWY_INLINE bool same_pixels(const Pixel* a, const Pixel* b, int count) {
  const hn::CappedTag<Pixel, 16> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  if (count < lanes) return std::equal(a, a + count, b);

  auto bits = hn::Xor(hn::LoadU(d, a + count - lanes), hn::LoadU(d, b + count - lanes));
  for (int x = 0; x < count - lanes; x += lanes)
    bits = hn::Or(bits, hn::Xor(hn::LoadU(d, a + x), hn::LoadU(d, b + x)));
  return hn::AllTrue(d, hn::Eq(bits, hn::Zero(d)));
}

// Widens the tile's box by a row that differs. Returns true once the box covers 1/`settling_parts` of the
// tile, which then counts as changed all over.
HWY_INLINE bool widen(Tile& tile, const Pixel* a, const Pixel* b, int y, int height, int settling_parts) {
  int left = tile.begin;
  while (left < tile.left && a[left] == b[left]) ++left;
  int right = tile.end;
  while (right > tile.right && a[right - 1] == b[right - 1]) --right;
  tile = {tile.begin, tile.end, left, std::min(tile.top, y), right, std::max(tile.bottom, y + 1)};

  const int box_px = (right - left) * (tile.bottom - tile.top);
  if (settling_parts * box_px < (tile.end - tile.begin) * height) return false;
  tile = {tile.begin, tile.end, tile.begin, 0, tile.end, height};
  return true;
}

// Appends the tiles' boxes. Since a region's cost grows with its rectangles, neighbours are joined if they
// are less than half a tile apart and the joined box is at most half as large again as its changes.
HWY_INLINE void append_boxes(std::span<const Tile> tiles, Point origin, RectList& boxes) {
  std::int64_t joined_px = 0;
  for (const Tile& tile : tiles) {
    if (tile.bottom == 0) continue;
    const Rect box = translated(rect_between(tile.left, tile.top, tile.right, tile.bottom), origin);
    const bool joins = joined_px > 0 && box.x - boxes.back().right() < kTileSide / 2 &&
                       2 * area(bounding(boxes.back(), box)) <= 3 * (joined_px + area(box));
    if (joins) {
      boxes.back() = bounding(boxes.back(), box);
    } else {
      boxes.push_back(box);
    }
    joined_px = (joins ? joined_px : 0) + area(box);
  }
}

// Most bands of a move or a repaint have no difference. This check finds that out by reading whole rows in
// order, which is the fastest way to read memory.
HWY_INLINE bool same_band(ImageView a, ImageView b) {
  const auto [width, height] = a.size;
  for (int y = 0; y < height; ++y) {
    int x = 0;
    for (; x + kTileSide <= width; x += kTileSide) {
      if (!same_pixels(a.at({x, y}), b.at({x, y}), kTileSide)) return false;
      for (int line = x; line < x + kTileSide; line += kCacheLinePx) {
        prefetch(a, {line, y + 1});
        prefetch(b, {line, y + 1});
      }
    }
    if (!same_pixels(a.at({x, y}), b.at({x, y}), width - x)) return false;
  }
  return true;
}

// Compares two views of one band, which lies at `origin` on the grid of tiles.
HWY_INLINE void compare_band(ImageView a, ImageView b, Point origin, int settling_parts, RectList& boxes) {
  constexpr std::size_t kMaxTiles = kMaxSide / kTileSide + 1;
  std::array<Tile, kMaxTiles> tiles;       // NOLINT(*-member-init): filled as far as it is used
  std::array<Tile*, kMaxTiles> undecided;  // NOLINT(*-member-init)
  const auto [width, height] = a.size;
  std::size_t count = 0;
  for (int begin = 0; begin < width; ++count) {
    const int end = std::min(width, begin + kTileSide - (origin.x + begin) % kTileSide);
    tiles[count] = {begin, end, end, height, begin, 0};
    undecided[count] = &tiles[count];
    begin = end;
  }

  // Rows are read from the outside in, because the top and bottom rows alone settle a tile of video.
  const auto row_at = [last = height - 1](int i) { return i % 2 == 0 ? i / 2 : last - i / 2; };
  std::size_t open = count;
  for (int i = 0; i < height && open > 0; ++i) {
    const int y = row_at(i);
    const Pixel* row_a = a.row(y);
    const Pixel* row_b = b.row(y);
    // The CPU cannot foresee this order, and waiting for memory is all that comparing costs. So the next row
    // is prefetched.
    const int next_y = i + 1 < height ? row_at(i + 1) : height;
    std::size_t kept = 0;
    for (Tile* tile : std::span(undecided).first(open)) {
      const Pixel* from_a = row_a + tile->begin;
      const Pixel* from_b = row_b + tile->begin;
      const int columns = tile->end - tile->begin;
      // The usual width is spelled out so that its loop unrolls.
      const bool same = *from_a == *from_b && (columns == kTileSide ? same_pixels(from_a, from_b, kTileSide)
                                                                    : same_pixels(from_a, from_b, columns));
      if (!same && widen(*tile, row_a, row_b, y, height, settling_parts)) continue;
      undecided[kept++] = tile;
      for (int x = 0; x < kTileSide; x += same ? kCacheLinePx : kTileSide - 1) {
        prefetch(a, {tile->begin + x, next_y});
        prefetch(b, {tile->begin + x, next_y});
      }
    }
    open = kept;
  }
  append_boxes(std::span(tiles).first(count), origin, boxes);
}

void compare_rect(ImageView before, ImageView after, Rect rect, Point shift, int band_rows,
                  int settling_parts, RectList& boxes) {
  for (int y = rect.y; y < rect.bottom();) {
    const Rect band{rect.x, y, rect.width, std::min(rect.bottom() - y, band_rows - y % band_rows)};
    const ImageView old_band = before.crop(translated(band, -shift));
    if (!same_band(old_band, after.crop(band))) {
      compare_band(old_band, after.crop(band), band.origin(), settling_parts, boxes);
    }
    y = band.bottom();
  }
}

}  // namespace framewire::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace framewire {
namespace {

HWY_EXPORT(compare_rect);

}  // namespace

Region find_differences(ImageView before, ImageView after, const Region& within, Point shift) {
  assert(before.size == after.size);
  constexpr int kBandRows = 16;
  constexpr std::size_t kMaxRects = 512;
  RectList boxes;
  for (const Rect rect : within)
    HWY_DYNAMIC_DISPATCH(compare_rect)(before, after, rect, shift, kBandRows, 1, boxes);
  return Region::around(boxes, kMaxRects) & within;
}

RectList find_differences_roughly(ImageView before, ImageView after, const Region& within) {
  assert(before.size == after.size);
  RectList boxes;
  for (const Rect rect : within) {
    HWY_DYNAMIC_DISPATCH(compare_rect)(before, after, rect, {}, kTileSide, kSettlingParts, boxes);
  }
  return boxes;
}

}  // namespace framewire
#endif
