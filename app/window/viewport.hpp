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

  // Shows the picture without scaling. If the picture is larger than the window, the pointer pans it: a
  // pointer at the window's left shows the picture's left, and so on.
  static Viewport actual(Size picture, Size window, Point pointer) {
    const auto start = [](int picture_side, int window_side, int position) {
      // With this margin, the picture's edge comes into view before the pointer is at the window's very edge.
      const int margin = window_side / 8;
      const int span = std::max(window_side - 2 * margin, 1);
      return std::max(picture_side - window_side, 0) * std::clamp(position - margin, 0, span) / span;
    };
    const Size size{std::min(picture.width, window.width), std::min(picture.height, window.height)};
    const Point corner{start(picture.width, window.width, pointer.x),
                       start(picture.height, window.height, pointer.y)};
    return {rect_at(corner, size), centred(size, rect_of(window))};
  }

  // Returns the picture's pixel that a point of the window shows, or else the nearest pixel.
  Point to_picture(Point point) const {
    if (place.empty()) return {};
    return source.origin() + rescaled_pixel(point - place.origin(), place.size(), source.size());
  }

  friend bool operator==(const Viewport&, const Viewport&) = default;
};

}  // namespace framewire::app
