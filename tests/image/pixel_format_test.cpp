#include "image/pixel_format.hpp"

#include <vector>

#include "support/images.hpp"

namespace framewire::test {
namespace {

Pixel unpacked(const PackedFormat& format, const std::vector<std::uint8_t>& bytes) {
  Image image({1, 1});
  unpack_pixels(format, bytes.data(), 0, image.view());
  return *image.view().data & kColourMask;
}

TEST(PixelFormat, EveryLayoutGivesTheSameOrange) {
  EXPECT_EQ(unpacked({}, {0x00, 0x82, 0xff, 0x12}), 0xff8200U);
  EXPECT_EQ(unpacked({.big_endian = true}, {0x12, 0xff, 0x82, 0x00}), 0xff8200U);
  EXPECT_EQ(unpacked({.red_mask = 0xff, .blue_mask = 0xff0000}, {0xff, 0x82, 0x00, 0x12}), 0xff8200U);
  EXPECT_EQ(unpacked({.bytes_per_pixel = 3}, {0x00, 0x82, 0xff}), 0xff8200U);
  EXPECT_EQ(unpacked({2, false, 0xf800, 0x07e0, 0x001f}, {0x00, 0xfc}), 0xff8200U);
  EXPECT_EQ(unpacked({2, true, 0xf800, 0x07e0, 0x001f}, {0xfc, 0x00}), 0xff8200U);
  EXPECT_EQ(unpacked({4, false, 0x3ff00000, 0xffc00, 0x3ff}, {0x00, 0x28, 0xf8, 0xff}), 0xff8200U);
}

TEST(PixelFormat, EveryLevelGoesToTheNearest) {
  for (int bits = 1; bits <= 10; ++bits) {
    const std::uint32_t top = (1U << bits) - 1;
    for (std::uint32_t level = 0; level <= top; ++level) {
      const std::vector bytes{static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(level >> 8)};
      ASSERT_EQ(unpacked({2, false, 0, 0, top}, bytes), (level * 255 + top / 2) / top) << bits << " bits";
    }
  }
}

}  // namespace
}  // namespace framewire::test
