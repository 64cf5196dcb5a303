#include "image/pixel_format.hpp"

#include <vector>

#include "framewire/convert.hpp"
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

TEST(ConvertPixels, EveryPairOfLayoutsAgreesWithPlainCode) {
  using enum PixelLayout;
  const std::pair<PixelLayout, std::string> layouts[] = {
      {kBgra, "bgra"}, {kRgba, "rgba"}, {kBgr, "bgr"}, {kRgb, "rgb"}, {kGrey, "y"}};
  Random random(5);
  for_each_simd_target([&] {
    for (const auto& [from_layout, from_order] : layouts) {
      for (const auto& [to_layout, to_order] : layouts) {
        const int width = random.between(1, 150);
        std::vector<std::uint8_t> from(from_order.size() * width), to(to_order.size() * width);
        for (std::uint8_t& byte : from) byte = static_cast<std::uint8_t>(random.bits());
        convert_pixels(from.data(), std::ssize(from), from_layout, to.data(), std::ssize(to), to_layout,
                       {width, 1});
        for (std::size_t index = 0; index < to.size(); ++index) {
          const std::uint8_t* pixel = &from[index / to_order.size() * from_order.size()];
          const std::string& order = from_order;
          const auto level = [&](char colour) { return order == "y" ? *pixel : pixel[order.find(colour)]; };
          const char colour = to_order[index % to_order.size()];
          const double grey = 0.299 * level('r') + 0.587 * level('g') + 0.114 * level('b');
          ASSERT_NEAR(to[index],
                      colour == 'a'   ? 255
                      : colour == 'y' ? grey
                                      : level(colour),
                      0.52)
              << order << " to " << to_order;
        }
      }
    }
  });
}

}  // namespace
}  // namespace framewire::test
