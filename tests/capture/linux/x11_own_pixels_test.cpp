// Windows with no background, as video players and toolkits make them: the server paints nothing for them.
#include <xcb/composite.h>

#include <array>

#include "capture/linux/x11_client.hpp"

namespace framewire::test {
namespace {

struct BareWindow {
  std::string name;
  int border_px = 0;
  xcb_gravity_t bit_gravity = XCB_GRAVITY_BIT_FORGET;
};

void PrintTo(const BareWindow& window, std::ostream* out) { *out << window.name; }

class X11OwnPixels : public testing::TestWithParam<BareWindow>, public Rig {
 protected:
  static constexpr Size kSize{100, 80};

  X11OwnPixels() { client_.set_attribute(window_, XCB_CW_BIT_GRAVITY, GetParam().bit_gravity); }

  Backend& backend() override { return *backend_; }
  CaptureOptions options() const override { return {.window = "player", .cursor = CursorMode::kHidden}; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override {
    client_.show(window_, picture, changed);
    client_.set_attribute(window_, XCB_CW_BACK_PIXMAP, XCB_BACK_PIXMAP_NONE);
  }

  Obstacle overlap(Overlap how) override {
    if (how == Overlap::kGrowsOverIt) {
      // In two steps, since the server carries unpainted pixels over too.
      resize_to({150, 100});
      resize_to({200, 120});
    } else if (how == Overlap::kCoveredByIt) {
      cover_ = other_.open_popup({50, 0, 100, 200}, kForeignColour);
    } else {
      client_.set_shape(window_, {0, 0, 40, 40});
    }
    return std::nullopt;
  }
  void separate() override {
    if (cover_ != XCB_NONE) other_.request(xcb_destroy_window, std::exchange(cover_, XCB_NONE));
    client_.set_shape(window_, {-10, -10, 1000, 1000});
    resize_to(kSize);
  }
  Obstacle replace_window() override { return "X11Window.Conforms does that"; }

  void resize_to(Size size) {
    size_ = size;
    client_.place(window_, rect_at({10, 10}, size));
  }

  Image show_colour(Pixel colour) {
    Image picture = solid_image(size_, colour);
    show(picture.view(), rect_of(size_));
    return picture;
  }

  Size size_ = kSize;
  Xvfb server_{{320, 240}};
  X11Client client_{server_.display()};
  X11Client other_{server_.display()};
  xcb_window_t beneath_ = other_.open_popup({0, 0, 320, 240}, kForeignColour);
  xcb_window_t window_ =
      client_.open_window(rect_at({10, 10}, size_), "player", XCB_NONE, GetParam().border_px);
  xcb_window_t cover_ = XCB_NONE;
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display(), options());
};

TEST_P(X11OwnPixels, OnlyTheyAreShown) { check_only_the_target_is_shown(*this); }

TEST_P(X11OwnPixels, OnlyTheyAreShownUnderACompositor) {
  xcb_composite_redirect_subwindows(other_.get(), other_.root(), XCB_COMPOSITE_REDIRECT_AUTOMATIC);
  other_.sync();
  check_only_the_target_is_shown(*this);
}

TEST_P(X11OwnPixels, WhatWasCoveredIsBlackUntilItIsPaintedEvenIfItIsMovedOrUncovered) {
  Image expected = show_colour(0x00ff00);
  overlap(Overlap::kCoveredByIt);
  const int edge = 40 - GetParam().border_px;
  fill_pixels(expected.view().crop(rect_between(edge, 0, 100, 80)), 0);
  Follower follower(*backend_, options());
  follower.forbid(kForeignColour);
  ASSERT_TRUE(follower.reaches(expected.view()));

  client_.place(window_, rect_at({15, 30}, size_));
  ASSERT_TRUE(follower.settles());
  other_.request(xcb_unmap_window, cover_);
  ASSERT_TRUE(follower.settles());
  client_.fill(window_, std::array{xcb_rectangle_t{60, 10, 20, 20}}, 0x0000ff);
  fill_pixels(expected.view().crop({60, 10, 20, 20}), 0x0000ff);
  EXPECT_TRUE(follower.reaches(expected.view()));
}

TEST_P(X11OwnPixels, AfterAResizeWhatTheServerKeptIsStillShown) {
  Follower follower(*backend_, options());
  ASSERT_TRUE(follower.reaches(show_colour(0x00ff00).view()));
  overlap(Overlap::kGrowsOverIt);
  Image expected = solid_image(size_, 0);
  if (GetParam().bit_gravity != XCB_GRAVITY_BIT_FORGET)
    fill_pixels(expected.view().crop(rect_of(kSize)), 0x00ff00);
  EXPECT_TRUE(follower.reaches(expected.view()));
  EXPECT_TRUE(follower.reaches(show_colour(0x0000ff).view()));
}

TEST_P(X11OwnPixels, ABackgroundCountsAsPaintedWhereverTheWindowGrows) {
  client_.set_attribute(window_, XCB_CW_BACK_PIXEL, 0x404040);
  Follower follower(*backend_, options());
  other_.open_popup({150, 0, 170, 240}, kForeignColour);
  for (const Size size : {Size{145, 80}, Size{200, 80}, Size{60, 60}, Size{400, 300}, Size{500, 400}}) {
    resize_to(size);
    ASSERT_TRUE(follower.reaches(solid_image(size, 0x404040).view())) << size.width;
  }
}

TEST_P(X11OwnPixels, WhatIsCutFromItIsBlack) {
  Follower follower(*backend_, options());
  ASSERT_TRUE(follower.reaches(show_colour(0x00ff00).view()));
  overlap(Overlap::kShapedAboveIt);
  Image expected = solid_image(size_, 0);
  fill_pixels(expected.view().crop({0, 0, 40, 40}), 0x00ff00);
  EXPECT_TRUE(follower.reaches(expected.view()));
}

INSTANTIATE_TEST_SUITE_P(, X11OwnPixels,
                         testing::Values(BareWindow{"Plain"}, BareWindow{"WithBorder", 2},
                                         BareWindow{"WithGravity", 0, XCB_GRAVITY_NORTH_WEST},
                                         BareWindow{"WithBoth", 2, XCB_GRAVITY_NORTH_WEST}),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace framewire::test
