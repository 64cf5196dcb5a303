#include "change/caret_filter.hpp"

#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr Pixel kPaper = 0xfafafa;
constexpr Pixel kInk = 0x202020;

class CaretFilterTest : public testing::Test {
 protected:
  bool is_real(const std::function<void(MutableImageView)>& draw) {
    const Image before = copy_of(screen.view());
    draw(screen.view());
    return filter.is_real_change(before.view(), screen.view(), rect_of(screen.size()));
  }
  bool is_real_fill(Rect rect, Pixel colour) {
    return is_real([&](MutableImageView view) { fill_pixels(view.crop(rect), colour); });
  }
  bool is_real_inversion(Rect rect) {
    return is_real(
        [&](MutableImageView view) { for_each_point(rect, [&](Point at) { *view.at(at) ^= kColourMask; }); });
  }

  Image screen = solid_image({300, 200}, kPaper);
  CaretFilter filter;
};

TEST_F(CaretFilterTest, NoBlinkOfABarABlockOrAnUnderlineCountsOnAnyText) {
  Random random(1);
  for (const Size size : {Size{1, 14}, Size{2, 20}, Size{4, 60}, Size{9, 18}, Size{24, 48}, Size{9, 2}}) {
    for (int place = 0; place < 20; ++place) {
      screen = text_image(screen.size(), random.bits());
      filter = {};
      const Rect caret = rect_at({random.between(0, 250), random.between(0, 130)}, size);
      for (int blink = 0; blink < 5; ++blink)
        ASSERT_FALSE(is_real_inversion(caret)) << caret << ", " << blink;
    }
  }
}

TEST_F(CaretFilterTest, ABarThatFadesDoesNotCountAndNeitherDoesTheFirstBlinkAfterALetter) {
  EXPECT_TRUE(is_real([](MutableImageView view) {
    for (int step = 0; step < 9; ++step) *view.at({40 + step, 50 + step}) = kInk;
  }));
  for (Pixel grey = 0; grey < 250; grey += 10) EXPECT_FALSE(is_real_fill({50, 48, 2, 18}, grey * 0x010101));
}

TEST_F(CaretFilterTest, EachStepOfAProgressBarCounts) {
  fill_pixels(screen.view().crop({10, 50, 20, 16}), kInk);
  for (int x = 30; x < 90; x += 3) EXPECT_TRUE(is_real_fill({x, 50, 3, 16}, kInk)) << x;
}

TEST_F(CaretFilterTest, ACaretThatMovesOnOrACellOfEverNewColoursCountsFromTheSecondChange) {
  is_real_fill({20, 20, 2, 16}, kInk);
  for (int x = 30; x < 90; x += 10) EXPECT_TRUE(is_real_fill({x, 20, 2, 16}, kInk));
  for (Pixel colour = 1; colour < 9; ++colour) EXPECT_TRUE(is_real_fill({100, 100, 9, 18}, colour));
}

TEST_F(CaretFilterTest, ALargerAreaCountsEvenIfItBlinksAndTheSpareByteNeverDoes) {
  for (int blink = 0; blink < 4; ++blink) EXPECT_TRUE(is_real_inversion({10, 10, 120, 30}));
  EXPECT_FALSE(is_real_fill({0, 100, 300, 100}, kPaper | kOpaque));
}

}  // namespace
}  // namespace framewire::test
