#pragma once

#include <algorithm>

#include "image/geometry.hpp"

namespace framewire::app {

// Which part of a picture is shown where in a window.
struct Viewport {
  Rect source;
  Rect place;

  // The whole picture, as large as fits.
  static Viewport fitted(Size picture, Size window) { return {rect_of(picture), fit(picture, window)}; }

  // One pixel for each pixel. Of a picture that is too large, it shows the part that is as far from the edges
  // as the pointer is from the window's.
  static Viewport actual(Size picture, Size window, Point pointer) {
    const auto start = [](int picture_side, int window_side, int position) {
      // The edge comes into view before the pointer is at the very edge.
      const int margin = window_side / 8;
      const int span = std::max(window_side - 2 * margin, 1);
      return std::max(picture_side - window_side, 0) * std::clamp(position - margin, 0, span) / span;
    };
    const Size size{std::min(picture.width, window.width), std::min(picture.height, window.height)};
    const Point corner{start(picture.width, window.width, pointer.x),
                       start(picture.height, window.height, pointer.y)};
    return {rect_at(corner, size), centred(size, rect_of(window))};
  }

  // The pixel that a point of the window shows, or else the nearest.
  Point to_picture(Point point) const {
    if (place.empty()) return {};
    return source.origin() + rescaled_pixel(point - place.origin(), place.size(), source.size());
  }

  friend bool operator==(const Viewport&, const Viewport&) = default;
};

}  // namespace framewire::app
