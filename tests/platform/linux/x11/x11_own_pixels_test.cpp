// Windows with no background, as video players and toolkits make them: the server paints nothing for them.
#include <xcb/composite.h>

#include <array>

#include "platform/linux/x11/x11_client.hpp"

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
  show(expected.view(), Rect{0, 0, edge, 80});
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

// A window with two inner ones, of which one has a border. All were shown over another program's window,
// whose pixels stand wherever there is no background. The parameter is whether the server has DAMAGE.
class X11FirstPicture : public testing::TestWithParam<bool> {
 protected:
  static constexpr Pixel kGrey = 0x404040;
  static constexpr Pixel kPaint = 0x00ff00;
  static constexpr Pixel kBorder = 0x0000ff;

  X11FirstPicture() {
    client_.request(xcb_unmap_window, window_);
    client_.set_attribute(bordered_, XCB_CW_BORDER_PIXEL, kBorder);
    for (const xcb_window_t bare : {window_, bordered_}) {
      client_.set_attribute(bare, XCB_CW_BACK_PIXMAP, XCB_BACK_PIXMAP_NONE);
    }
    client_.request(xcb_map_window, window_);
  }

  static Image picture(Size size, Pixel bare) {
    Image image = solid_image(size, bare);
    fill_pixels(image.view().crop({10, 10, 24, 24}), kBorder);
    fill_pixels(image.view().crop({12, 12, 20, 20}), bare);
    fill_pixels(image.view().crop({50, 10, 20, 20}), kGrey);
    return image;
  }

  Follower& watch() {
    follower_.emplace(*backend_, CaptureOptions{.window = "player", .cursor = CursorMode::kHidden});
    follower_->forbid(Rig::kForeignColour);
    return *follower_;
  }

  // As a program that paints one pixel in each of its frames.
  bool shows_when_painted(Point pixel) {
    const xcb_rectangle_t rect{static_cast<std::int16_t>(pixel.x), static_cast<std::int16_t>(pixel.y), 1, 1};
    return follower_->step_until([&] {
      client_.fill(window_, std::array{rect}, kPaint);
      const ImageView shown = follower_->picture();
      return contains(shown.bounds(), rect_at(pixel, {1, 1})) && (*shown.at(pixel) & ~kOpaque) == kPaint;
    });
  }

  Xvfb server_{{320, 240}, 24, {GetParam() ? "+extension" : "-extension", "DAMAGE"}};
  X11Client client_{server_.display()};
  X11Client other_{server_.display()};
  xcb_window_t beneath_ = other_.open_popup({0, 0, 320, 240}, Rig::kForeignColour);
  xcb_window_t window_ = client_.open_window({10, 10, 100, 80}, "player");
  xcb_window_t bordered_ = client_.open_window({10, 10, 20, 20}, "", window_, 2);
  xcb_window_t with_background_ = client_.open_window({50, 10, 20, 20}, "", window_);
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display(), {.window = "player"});
  std::optional<Follower> follower_;
};

TEST_P(X11FirstPicture, ANeighboursPixelsAreBlackAlsoAfterAResizeOrANewShape) {
  client_.set_shape(window_, {0, 0, 80, 60});
  ASSERT_TRUE(watch().reaches(picture({100, 80}, 0).view()));
  client_.set_shape(window_, {0, 0, 1000, 1000});
  ASSERT_TRUE(shows_when_painted({90, 70}));
  client_.place(window_, {10, 10, 200, 150});
  EXPECT_TRUE(shows_when_painted({190, 140}));
}

TEST_P(X11FirstPicture, AProgramThatPaintsWhenAskedIsComplete) {
  for (const xcb_window_t bare : {window_, bordered_}) {
    client_.set_attribute(bare, XCB_CW_EVENT_MASK, XCB_EVENT_MASK_EXPOSURE);
  }
  watch();
  client_.display().sync();
  std::vector<xcb_expose_event_t> asked;
  while (const x11::Owned<xcb_generic_event_t> event{xcb_poll_for_queued_event(client_.get())}) {
    if (const auto* exposed = x11::event_as<xcb_expose_event_t>(*event, XCB_EXPOSE))
      asked.push_back(*exposed);
  }
  for (const xcb_expose_event_t& each : asked) {
    const xcb_rectangle_t rect{static_cast<std::int16_t>(each.x), static_cast<std::int16_t>(each.y),
                               each.width, each.height};
    client_.fill(each.window, std::array{rect}, kPaint);
  }
  ASSERT_TRUE(follower_->step(kTimeout));
  EXPECT_TRUE(same_pixels(follower_->picture(), picture({100, 80}, kPaint).view()));
}

INSTANTIATE_TEST_SUITE_P(Damage, X11FirstPicture, testing::Bool(), testing::PrintToStringParamName());

using X11FirstPictureWithDamage = X11FirstPicture;

TEST_P(X11FirstPictureWithDamage, WhatIsDrawnOverABackgroundStays) {
  client_.fill(with_background_, std::array{xcb_rectangle_t{0, 0, 5, 5}}, kPaint);
  Image expected = picture({100, 80}, 0);
  fill_pixels(expected.view().crop({50, 10, 5, 5}), kPaint);
  EXPECT_TRUE(watch().reaches(expected.view()));
}

INSTANTIATE_TEST_SUITE_P(Damage, X11FirstPictureWithDamage, testing::Values(true));

}  // namespace
}  // namespace framewire::test
