#include "change/matching_rect.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace framewire {
namespace {

enum class Side { kLeft, kTop, kRight, kBottom };

Rect strip_beside(Rect rect, Side side, int depth_px) {
  switch (side) {
    case Side::kLeft:
      return {rect.x - depth_px, rect.y, depth_px, rect.height};
    case Side::kTop:
      return {rect.x, rect.y - depth_px, rect.width, depth_px};
    case Side::kRight:
      return {rect.right(), rect.y, depth_px, rect.height};
    case Side::kBottom:
      break;
  }
  return {rect.x, rect.bottom(), rect.width, depth_px};
}

}  // namespace

bool matches(ImageView before, ImageView after, Rect rect, Point shift) {
  for (Point row = rect.origin(); row.y < rect.bottom(); ++row.y) {
    if (std::memcmp(after.at(row), before.at(row - shift), rect.width * sizeof(Pixel)) != 0) return false;
  }
  return true;
}

Rect grow_match(ImageView before, ImageView after, Rect seed, Rect limit, Point shift) {
  struct Growth {
    Side side;
    int step_px = 2 * kCacheLinePx;  // halved by each failure
  };
  std::array<Growth, 4> growths{{{Side::kTop}, {Side::kBottom}, {Side::kLeft}, {Side::kRight}}};
  const Rect room = intersection(limit, translated(before.bounds(), shift));
  Rect rect = seed;
  while (std::ranges::any_of(growths, [](const Growth& growth) { return growth.step_px > 0; })) {
    for (Growth& growth : growths) {
      if (growth.step_px == 0) continue;
      const Rect strip = strip_beside(rect, growth.side, growth.step_px);
      if (contains(room, strip) && matches(before, after, strip, shift)) {
        rect = bounding(rect, strip);
      } else {
        growth.step_px /= 2;
      }
    }
  }
  return rect;
}

Rect trim_matching_edges(ImageView before, ImageView after, Rect rect, int most_px) {
  for (const Side side : {Side::kTop, Side::kBottom, Side::kLeft, Side::kRight}) {
    for (int trimmed_px = 0; trimmed_px < most_px && !rect.empty(); ++trimmed_px) {
      const Rect rest = rect_between(
          rect.x + (side == Side::kLeft ? 1 : 0), rect.y + (side == Side::kTop ? 1 : 0),
          rect.right() - (side == Side::kRight ? 1 : 0), rect.bottom() - (side == Side::kBottom ? 1 : 0));
      if (!matches(before, after, rest.empty() ? rect : strip_beside(rest, side, 1))) break;
      rect = rest;
    }
  }
  return rect;
}

}  // namespace framewire
