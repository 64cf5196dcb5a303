#include "platform/linux/portal/damage_checker.hpp"

#include <stdexcept>

#include "support/images.hpp"

namespace framewire::test {
namespace {

using portal::DamageChecker;

// A screen whose damage is reported as the test likes, and a viewer that copies only the grabs' damage.
class CheckedDamage : public testing::Test {
 protected:
  static constexpr Size kScreenSize{150, 100};

  Grab update(const std::optional<Region>& reported) {
    const auto draw = [this](const Region& region, MutableImageView to) {
      copy_pixels(screen_.view(), to, region);
      drawn_px_ += region.area();
    };
    Grab grab = checker_.update(kScreenSize, reported, draw, now_);
    copy_pixels(grab.pixels, viewer_.view(), grab.damage);
    EXPECT_TRUE(same_pixels(grab.pixels, viewer_.view())) << "a change lies outside the damage";
    return grab;
  }

  void paint(Rect rect) {
    copy_pixels(noise_image(rect.size(), random_.bits()).view(), screen_.view().crop(rect));
  }

  Random random_{3};
  Image screen_ = noise_image(kScreenSize, 1);
  Image viewer_{kScreenSize};
  TimePoint now_{};
  std::int64_t drawn_px_ = 0;
  DamageChecker checker_;
};

TEST_F(CheckedDamage, WhateverIsReportedTheStillPictureEndsExact) {
  for (int round = 0; round < 100; ++round) {
    const bool large = random_.one_in(3);
    for (int frames = random_.between(1, 20); frames > 0; --frames, now_ += 20ms) {
      const Rect changed = random_.rect_in(kScreenSize);
      paint(changed);
      const Rect reported = large               ? Rect{0, 0, 140, 90}
                            : random_.one_in(2) ? changed
                                                : random_.rect_in(kScreenSize);
      update(random_.one_in(8) ? Region() : reported);
      ASSERT_TRUE(checker_.check_at() == kNever || checker_.check_at() <= now_ + DamageChecker::kCheckDelay);
    }
    if (checker_.check_at() != kNever) now_ = checker_.check_at();
    update(std::nullopt);
    ASSERT_TRUE(same_pixels(viewer_.view(), screen_.view())) << "round " << round;
    ASSERT_EQ(checker_.check_at(), kNever) << "a still screen must cost nothing";
  }
}

TEST_F(CheckedDamage, LostDamageHealsWhileSomethingElseKeepsMoving) {
  update(rect_of(kScreenSize));
  paint({100, 50, 20, 20});
  const Rect caret{1, 1, 2, 10};
  drawn_px_ = 0;
  for (const TimePoint end = now_ + DamageChecker::kCheckDelay; now_ <= end; now_ += 10ms) {
    paint(caret);
    update(caret);
  }
  EXPECT_TRUE(same_pixels(viewer_.view(), screen_.view()));
  EXPECT_LT(drawn_px_, 2 * area(kScreenSize));
}

TEST_F(CheckedDamage, AVideoIsDrawnOnceIntoTheFrame) {
  for (int frames = 1; frames < DamageChecker::kLargeInARow; ++frames) update(rect_of(kScreenSize));
  drawn_px_ = 0;
  EXPECT_TRUE(update(rect_of(kScreenSize)).buffer);
  EXPECT_EQ(drawn_px_, area(kScreenSize));
}

TEST_F(CheckedDamage, AFailedDrawLosesNothing) {
  update(rect_of(kScreenSize));
  paint({5, 5, 9, 9});
  const auto fail = [](const Region&, MutableImageView) { throw std::runtime_error("lost"); };
  EXPECT_THROW(checker_.update(kScreenSize, Rect{5, 5, 9, 9}, fail, now_), std::runtime_error);
  update(Region());
  EXPECT_TRUE(same_pixels(viewer_.view(), screen_.view()));
}

}  // namespace
}  // namespace framewire::test
