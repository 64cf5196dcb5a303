#include "support/images.hpp"

#include <hwy/targets.h>

#include <array>
#include <cmath>

namespace framewire::test {
namespace {

template <typename Colour>
Image paint(Size size, Colour colour_at) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    Pixel* row = image.view().row(y);
    for (int x = 0; x < size.width; ++x) row[x] = colour_at(x, y);
  }
  return image;
}

int channel(Pixel pixel, int shift) { return static_cast<int>(pixel >> shift & 255); }

// A triangle wave from 0 to 255.
int wave(int phase) { return std::abs(phase % 510 - 255); }

}  // namespace

Rect Random::rect_in(Size size) {
  const int width = between(1, size.width);
  const int height = between(1, size.height);
  const int x = between(0, size.width - width);
  return {x, between(0, size.height - height), width, height};
}

Image solid_image(Size size, Pixel colour) {
  return paint(size, [&](int, int) { return colour; });
}

Image noise_image(Size size, std::uint32_t seed) {
  Random random(seed);
  return paint(size, [&](int, int) { return random.bits(); });
}

Image photo_image(Size size, std::uint32_t seed) {
  Random random(seed);
  const int phase = random.between(0, 5000);
  return paint(size, [&](int x, int y) {
    const int light =
        wave(phase + 2 * x + y) / 3 + ((x + 2 * y + phase) / 90 % 2) * 30 + random.between(0, 4);
    return static_cast<Pixel>((light + wave(phase + x) / 2) << 16 | (light + wave(3 * phase + y) / 2) << 8 |
                              (light + wave(7 * phase + x + y) / 2));
  });
}

Image text_image(Size size, std::uint32_t seed) {
  constexpr Size kCell{8, 16};
  constexpr std::array<Pixel, 4> kInks{0xfafafa, 0xfafafa, 0x909090, 0x202020};
  const auto mix = [](std::uint32_t value) {
    value = (value ^ value >> 15) * 0x2c1b3c6dU;
    value = (value ^ value >> 12) * 0x297a2d39U;
    return value ^ value >> 15;
  };
  return paint(size, [&](int x, int y) {
    const std::uint32_t glyph = mix(mix(seed) + y / kCell.height * 4099 + x / kCell.width) % 40;
    const int column = x % kCell.width;
    const int row = y % kCell.height;
    const bool blank = glyph >= 32 || column >= 6 || row < 3 || row >= 13;
    return kInks[blank ? 0 : mix(glyph * 256 + row * 8 + column + 1) % 4];
  });
}

testing::AssertionResult same_pixels(ImageView actual, ImageView expected, int tolerance) {
  if (actual.size != expected.size) {
    return testing::AssertionFailure() << "the size is " << actual.size << ", not " << expected.size;
  }
  for (int y = 0; y < actual.size.height; ++y) {
    const Pixel* got = actual.row(y);
    const Pixel* wanted = expected.row(y);
    for (int x = 0; x < actual.size.width; ++x) {
      if (((got[x] ^ wanted[x]) & kColourMask) == 0) continue;
      for (const int shift : {0, 8, 16}) {
        if (std::abs(channel(got[x], shift) - channel(wanted[x], shift)) <= tolerance) continue;
        return testing::AssertionFailure()
               << (testing::Message() << "pixel " << Point{x, y} << " is " << std::hex
                                      << (got[x] & kColourMask) << ", not " << (wanted[x] & kColourMask));
      }
    }
  }
  return testing::AssertionSuccess();
}

double psnr_db(ImageView a, ImageView b) {
  std::int64_t error = 0;
  for (int y = 0; y < a.size.height; ++y) {
    for (int x = 0; x < a.size.width; ++x) {
      for (const int shift : {0, 8, 16}) {
        const std::int64_t difference = channel(a.row(y)[x], shift) - channel(b.row(y)[x], shift);
        error += difference * difference;
      }
    }
  }
  if (error == 0) return INFINITY;
  return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(area(a.size)) / static_cast<double>(error));
}

void for_each_simd_target(const std::function<void()>& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace framewire::test
