#include <bitset>
#include <cmath>

#include "image/cursor.hpp"
#include "image/rotate.hpp"
#include "image/scale.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr Size kField{40, 30};
using Bitmap = std::bitset<area(kField)>;

Bitmap bitmap_of(std::span<const Rect> rects) {
  Bitmap bits;
  for (const Rect rect : rects) {
    for_each_piece(rect, {1, 1}, [&](Rect pixel) { bits.set(pixel.y * kField.width + pixel.x); });
  }
  return bits;
}

Region random_region(Random& random, Size size) {
  std::vector<Rect> rects;
  for (int count = random.between(0, 12); count > 0; --count) {
    const Rect rect = random.rect_in(size);
    rects.push_back(rect_at(rect.origin(), {rect.width / 3, rect.height / 3}));
  }
  return Region(rects);
}

TEST(Region, BehavesAsASetOfPixels) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Region a = random_region(random, kField);
    const Region b = random_region(random, kField);
    const Rect rect = random.rect_in(kField);
    EXPECT_EQ(bitmap_of(a | b), bitmap_of(a) | bitmap_of(b));
    EXPECT_EQ(bitmap_of(a & b), bitmap_of(a) & bitmap_of(b));
    EXPECT_EQ(bitmap_of(a - b), bitmap_of(a) & ~bitmap_of(b));
    EXPECT_EQ(a.area(), bitmap_of(a).count());
    EXPECT_EQ(a.touches(rect), (bitmap_of(a) & bitmap_of(Region(rect))).any());
    EXPECT_EQ(a.covers(rect), (~bitmap_of(a) & bitmap_of(Region(rect))).none());
    EXPECT_TRUE(a.translated({-7, 3}).translated({7, -3}) == a);
  }
}

TEST(Region, EqualSetsHaveTheSameRectanglesInBands) {
  Random random(3);
  for (int round = 0; round < 100; ++round) {
    // Some have more rectangles than a region holds inside itself.
    std::vector<Rect> pixels(random.between(0, 2000));
    for (Rect& pixel : pixels) pixel = rect_at(random.rect_in(kField).origin(), {1, 1});
    const Region a(pixels);
    const Region b = random_region(random, kField);
    ASSERT_EQ(bitmap_of(a), bitmap_of(pixels));
    ASSERT_TRUE(((a - b) | (a & b)) == a);
    ASSERT_TRUE(((Region(rect_of(kField)) - a) | a) == rect_of(kField));

    const auto out_of_order = [](Rect one, Rect next) {
      return one.y == next.y ? one.height != next.height || one.right() >= next.x : one.bottom() > next.y;
    };
    const Region both = a | b;
    ASSERT_EQ(std::ranges::adjacent_find(both, out_of_order), both.end());
  }
}

TEST(Region, SimplifyingOnlyAddsWithinTheBounds) {
  Random random(2);
  for (int round = 0; round < 200; ++round) {
    const Region region = random_region(random, {900, 700}).translated({-300, -200});
    const auto limit = static_cast<std::size_t>(random.between(1, 20));
    const Region simple = region.simplified(limit);
    EXPECT_LE(simple.rect_count(), limit);
    EXPECT_TRUE((region - simple).empty());
    EXPECT_EQ(simple.bounds(), region.bounds());
  }
}

TEST(Fit, KeepsTheShapeAndTheMiddle) {
  EXPECT_EQ(fit({1280, 720}, {1280, 720}), (Rect{0, 0, 1280, 720}));
  EXPECT_EQ(fit({1280, 720}, {1280, 1000}), (Rect{0, 140, 1280, 720}));
  EXPECT_EQ(fit({1280, 720}, {1000, 360}), (Rect{180, 0, 640, 360}));
  EXPECT_EQ(fit({16384, 1}, {100, 100}), (Rect{0, 49, 100, 1}));
  EXPECT_TRUE(fit({}, {100, 100}).empty());
}

TEST(Image, MovesOverlappingPixelsInEveryDirection) {
  const Image original = noise_image({20, 20}, 3);
  for_each_piece({2, 2, 7, 7}, {1, 1}, [&](Rect from) {
    Image moved = copy_of(original.view());
    move_pixels(moved.view(), from.origin(), {5, 5, 10, 10});
    EXPECT_TRUE(same_pixels(moved.view().crop({5, 5, 10, 10}),
                            original.view().crop(rect_at(from.origin(), {10, 10}))));
  });
}

TEST(Rotate, TurnsClockwise) {
  EXPECT_EQ(rotated({0, 0, 100, 50}, {1920, 1080}, Rotation::k90), (Rect{1030, 0, 50, 100}));
  const Image original = noise_image({70, 131}, 4);
  for (const Rotation rotation : {Rotation::kNone, Rotation::k90, Rotation::k180, Rotation::k270}) {
    Image turned(rotated(original.size(), rotation));
    rotate_pixels(original.view(), rotation, turned.view(), turned.view().bounds());
    for_each_piece(original.view().bounds(), {1, 1}, [&](Rect pixel) {
      ASSERT_EQ(*turned.view().at(rotated(pixel, original.size(), rotation).origin()),
                *original.view().at(pixel.origin()));
    });
  }
}

TEST(Cursor, BlendsInvertsAndClips) {
  const auto shape = std::make_shared<CursorShape>(
      CursorShape{.size = {4, 1}, .pixels = {0xffffffff, 0x80400000, 0, 0}, .xor_mask = {0, 0, 0xffffff, 0}});
  Image picture = solid_image({3, 1}, 0x2040ff);
  paint_cursor({shape, {-1, 0}}, picture.view());
  EXPECT_EQ(picture.view().row(0)[0], 0x50207fU);
  EXPECT_EQ(picture.view().row(0)[1], 0xdfbf00U);
  EXPECT_EQ(picture.view().row(0)[2], 0x2040ffU);
  EXPECT_TRUE(cursor_area({shape, {3, 0}}, picture.size()).empty());
}

Image scale_plainly(ImageView from, Size size) {
  const auto overlap = [](int source, int target, double ratio) {
    return std::max(0.0,
                    std::min(source + 1.0, (target + 1) * ratio) - std::max<double>(source, target * ratio)) /
           ratio;
  };
  const double ratio_x = 1.0 * from.size.width / size.width;
  const double ratio_y = 1.0 * from.size.height / size.height;
  Image result = solid_image(size, 0);
  for_each_piece(rect_of(size), {1, 1}, [&](Rect to) {
    for (const int shift : {0, 8, 16}) {
      double sum = 0;
      for_each_piece(scaled_outwards(to, size, from.size).bounds(), {1, 1}, [&](Rect source) {
        sum += (*from.at(source.origin()) >> shift & 255) * overlap(source.x, to.x, ratio_x) *
               overlap(source.y, to.y, ratio_y);
      });
      *result.view().at(to.origin()) |= static_cast<Pixel>(std::lround(sum)) << shift;
    }
  });
  return result;
}

Image scale_whole(ImageView from, Size size) {
  Image result(size);
  Scaler(from.size, size).scale(from, result.view(), rect_of(size));
  return result;
}

TEST(Scaler, IsAnAreaFilterWithTheSameResultOnEveryTarget) {
  Random random(5);
  for (int round = 0; round < 30; ++round) {
    const Image from = noise_image(random.rect_in({90, 60}).size(), round);
    const Size size = random.rect_in({90, 60}).size();
    const Image native = scale_whole(from.view(), size);
    EXPECT_TRUE(same_pixels(native.view(), scale_plainly(from.view(), size).view(), 1));
    for_each_simd_target(
        [&] { EXPECT_TRUE(same_pixels(scale_whole(from.view(), size).view(), native.view())); });
  }
}

TEST(Scaler, KeepsFlatColoursAtExtremeRatios) {
  const Image wide = solid_image({kMaxSide, 3}, 0xff8001);
  EXPECT_TRUE(same_pixels(scale_whole(wide.view(), {1, 2}).view(), solid_image({1, 2}, 0xff8001).view()));
  EXPECT_TRUE(
      same_pixels(scale_whole(solid_image({1, 1}, 0xff8001).view(), wide.size()).view(), wide.view()));
}

TEST(Scaler, RedoingTheDamageEqualsRedoingTheWhole) {
  Random random(6);
  for (int round = 0; round < 100; ++round) {
    Image from = noise_image(random.rect_in({120, 90}).size(), round);
    const Size size = random.rect_in({120, 90}).size();
    Image patched = scale_whole(from.view(), size);
    const Region damage = random_region(random, from.size());
    copy_pixels(noise_image(from.size(), 1000 + round).view(), from.view(), damage);

    Scaler(from.size(), size).scale(from.view(), patched.view(), scaled_outwards(damage, from.size(), size));
    EXPECT_TRUE(same_pixels(patched.view(), scale_whole(from.view(), size).view()));
  }
}

}  // namespace
}  // namespace framewire::test
