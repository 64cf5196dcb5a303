#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <ostream>
#include <random>

#include "image/image.hpp"

namespace framewire {

inline std::ostream& operator<<(std::ostream& out, Point point) { return out << point.x << ',' << point.y; }
inline std::ostream& operator<<(std::ostream& out, Size size) {
  return out << size.width << 'x' << size.height;
}
inline std::ostream& operator<<(std::ostream& out, Rect rect) {
  return out << rect.size() << '@' << rect.origin();
}

}  // namespace framewire

namespace framewire::test {

// Seeded, and the same with every standard library.
class Random {
 public:
  explicit Random(std::uint32_t seed) : engine_(seed) {}

  std::uint32_t bits() { return static_cast<std::uint32_t>(engine_()); }
  // Both ends are included.
  int between(int low, int high) {
    return low + static_cast<int>(bits() % static_cast<std::uint32_t>(high - low + 1));
  }
  bool one_in(int chances) { return between(1, chances) == 1; }
  Rect rect_in(Size size);

 private:
  std::mt19937 engine_;
};

Image solid_image(Size size, Pixel colour);
Image noise_image(Size size, std::uint32_t seed);
// Smooth colours, edges and a little grain.
Image photo_image(Size size, std::uint32_t seed);
// Lines of made-up glyphs in a few greys.
Image text_image(Size size, std::uint32_t seed);

// Compares size and colour, ignoring the fourth byte, and names the first pixel that differs.
testing::AssertionResult same_pixels(ImageView actual, ImageView expected, int tolerance = 0);
// Infinite for equal pictures.
double psnr_db(ImageView a, ImageView b);

// Runs `body` with dispatch pinned to each SIMD target that was compiled and that this CPU has.
void for_each_simd_target(const std::function<void()>& body);

}  // namespace framewire::test
