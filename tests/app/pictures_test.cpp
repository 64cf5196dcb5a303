// The parts of the program that make or compare pictures.
#include <gtest/gtest.h>

#include "app/doctor/trial.hpp"
#include "app/window/painter.hpp"
#include "platform/demo/desktop.hpp"
#include "support/images.hpp"

namespace framewire::app {
namespace {

using namespace test;

Region paint_fitted(Painter& painter, const Image& picture, const Region& damage, Image& window) {
  return painter.paint(picture.view(), damage, Viewport::fitted(picture.size(), window.size()),
                       window.view());
}

TEST(Viewport, ReachesEveryPixelAndNoOther) {
  Random random(3);
  for (int round = 0; round < 500; ++round) {
    const Size picture{random.between(1, 900), random.between(1, 900)};
    const Size window{random.between(16, 900), random.between(16, 900)};
    const Point far{window.width - 1, window.height - 1};
    EXPECT_EQ(Viewport::actual(picture, window, {}).to_picture({}), Point{});
    EXPECT_EQ(Viewport::actual(picture, window, far).to_picture(far),
              (Point{picture.width - 1, picture.height - 1}));
    const Point anywhere{random.between(-50, 950), random.between(-50, 950)};
    EXPECT_TRUE(
        contains(rect_of(picture), rect_at(Viewport::fitted(picture, window).to_picture(anywhere), {1, 1})));
  }
}

TEST(Painter, IsExactAtFullSizeAndBlackAround) {
  const Image picture = noise_image({50, 20}, 1);
  Image expected = solid_image({50, 40}, 0);
  copy_pixels(picture.view(), expected.view().crop({0, 10, 50, 20}));
  Image window = noise_image({50, 40}, 2);
  Painter painter;
  paint_fitted(painter, picture, {}, window);
  EXPECT_TRUE(same_pixels(window.view(), expected.view()));
  EXPECT_TRUE(paint_fitted(painter, picture, Rect{1, 2, 3, 4}, window) == (Rect{1, 12, 3, 4}));
  EXPECT_TRUE(paint_fitted(painter, picture, {}, window).empty());
}

TEST(Painter, ShowsTheSameAsPaintingAfreshWhateverCameBefore) {
  Random random(7);
  Image picture, window, glass;
  Painter painter;
  std::string message;
  for (std::uint32_t step = 0; step < 400; ++step) {
    const auto some_size = [&] { return Size{random.between(1, 200), random.between(1, 150)}; };
    if (step == 0 || random.one_in(30)) {
      window = noise_image(some_size(), step);
      glass = copy_of(window.view());
      painter.invalidate();
    }
    const Size size = random.one_in(2) ? window.size() : some_size();
    if (step == 0 || (random.one_in(20) && size != picture.size())) picture = noise_image(size, step);
    if (random.one_in(20)) message = random.one_in(2) ? "" : "paused: a_very_long_word_and then some 窓";
    const Rect damage = random.rect_in(picture.size());
    fill_pixels(picture.view().crop(damage), random.bits());

    painter.set_message(message);
    copy_pixels(window.view(), glass.view(), paint_fitted(painter, picture, damage, window));

    Image fresh(window.size());
    Painter other;
    other.set_message(message);
    paint_fitted(other, picture, {}, fresh);
    ASSERT_TRUE(same_pixels(glass.view(), fresh.view())) << "step " << step;
  }
}

TEST(Demo, ItsDamageCoversEveryChange) {
  DemoDesktop desktop;
  Image kept(DemoDesktop::kSize);
  Image whole(DemoDesktop::kSize);
  Region damage = rect_of(DemoDesktop::kSize);
  for (const int tick : {0, 1, 2, 50, 701, 702, 703, 144 * 3600 * 200}) {
    damage |= desktop.advance_to(DemoDesktop::Tick{tick});
    desktop.paint(std::exchange(damage, {}), kept.view(), {});
    ASSERT_TRUE(tick == 0 || !same_pixels(kept.view(), whole.view())) << "nothing moved";
    desktop.paint(whole.view().bounds(), whole.view(), {});
    ASSERT_TRUE(same_pixels(kept.view(), whole.view())) << "tick " << tick;
  }
}

TEST(Demo, AStillRegionGivesOnePicture) {
  constexpr Rect kCorner{3, 5, 200, 60};
  const Capture capture({.backend = "demo", .region = kCorner});
  FrameReader reader(capture);
  const std::optional<Frame> frame = reader.next(30s);
  ASSERT_TRUE(frame);

  DemoDesktop desktop;
  Image whole(DemoDesktop::kSize);
  desktop.advance_to({});
  desktop.paint(whole.view().bounds(), whole.view(), {});
  EXPECT_TRUE(same_pixels(view_of(*frame), whole.view().crop(kCorner)));

  // The rest of the desktop moves on meanwhile.
  const Capture moving({.backend = "demo"});
  FrameReader moving_reader(moving);
  for (int count = 0; count < 10; ++count) {
    ASSERT_TRUE(moving_reader.next(30s));
    ASSERT_FALSE(reader.next(0ms));
  }
}

Trial trial_of(const Image& first, const Image& last) {
  return {.first_picture = copy_of(first.view()), .last_picture = copy_of(last.view())};
}

TEST(Agreement, CountsOnlyPixelsThatStoodStill) {
  const Image grey = solid_image({10, 10}, 0x808080);
  Image half_red = solid_image({10, 10}, kOpaque | 0x808080);
  fill_pixels(half_red.view().crop({0, 0, 10, 5}), 0xff0000);
  const Image blue = solid_image({10, 10}, 0x0000ff);
  const Image small = solid_image({5, 5}, 0x808080);

  EXPECT_EQ(agreement(trial_of(grey, grey), trial_of(half_red, half_red)), 0.5);
  EXPECT_EQ(agreement(trial_of(grey, grey), trial_of(half_red, grey)), 1);
  EXPECT_EQ(agreement(trial_of(grey, grey), trial_of(small, small)), 0);
  EXPECT_FALSE(agreement(trial_of(grey, blue), trial_of(grey, grey)));
  EXPECT_FALSE(agreement(trial_of(grey, grey), Trial{}));
}

}  // namespace
}  // namespace framewire::app
