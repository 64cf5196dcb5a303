#include "platform/linux/wayland/sway.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include <csignal>

#include "capture/conformance.hpp"
#include "platform/linux/wayland/backend.hpp"
#include "platform/linux/wayland/wayland_window.hpp"
#include "support/posix/scoped_variables.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;

class OnSway : public testing::Test, public Rig {
 protected:
  Backend& backend() override { return *backend_; }
  CaptureOptions options() const override { return options_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override {
    window_->show(picture, changed);
    window_->wait_until_shown();
  }
  bool resize() override {
    size_ = {size_.width - 31, size_.height + 17};
    sway_.command(fmt::format("output HEADLESS-1 mode {}x{}@144Hz", size_.width, size_.height));
    return true;
  }
  Obstacle replace_window() override {
    window_.emplace(sway_.socket_path(), false);
    show(solid_image(size_, kForeignColour).view(), rect_of(size_));
    return std::nullopt;
  }

  Image show_noise(Size size) {
    Image picture = noise_image(size, ++seed_);
    show(picture.view(), rect_of(size));
    return picture;
  }

  testing::AssertionResult agrees_with_grim(Follower& follower, const std::string& output) {
    Image expected;
    wait_until([&] {
      expected = sway_.screenshot(output);
      follower.settles();
      return same_pixels(follower.picture(), expected.view());
    });
    return same_pixels(follower.picture(), expected.view());
  }

  Size size_{333, 247};
  CaptureOptions options_{.cursor = CursorMode::kHidden};
  std::uint32_t seed_ = 0;
  Sway sway_{size_};
  ScopedVariables variables_{sway_.variables()};
  std::optional<WaylandWindow> window_{std::in_place, sway_.socket_path(), true};
  std::unique_ptr<Backend> backend_ = make_wayland_backend();
};

TEST_F(OnSway, Conforms) {
  EXPECT_THAT(Follower(*backend_, {}).source().info().wait_method,
              HasSubstr(Sway::has_image_copy() ? "ext-image-copy-capture" : "wlr-screencopy"));
  check_conformance(*this);
}

TEST_F(OnSway, AWindowConformsOrIsLeftToThePortal) {
  options_.window = WaylandWindow::kTitle;
  window_.emplace(sway_.socket_path(), false);
  show_noise(size_);
  if (Sway::has_image_copy()) return check_conformance(*this);
  EXPECT_THAT([&] { Follower(*backend_, options_); },
              testing::ThrowsMessage<Error>(HasSubstr("through the portal")));
}

TEST_F(OnSway, AStoppedCompositorIsAPause) {
  backend_ = make_wayland_backend(kShortAnswerTimeout);
  check_a_stopped_server_is_a_pause(*this, [&](bool stopped) { sway_.signal(stopped ? SIGSTOP : SIGCONT); });
}

TEST_F(OnSway, ANewRefreshRateIsFollowed) {
  check_a_new_rate_is_followed(*this, [&](int hertz) {
    sway_.command(fmt::format("output HEADLESS-1 mode {}x{}@{}Hz", size_.width, size_.height, hertz));
  });
}

TEST_F(OnSway, EveryTransformComesOutUpright) {
  Follower follower(*backend_, options());
  for (const std::string transform :
       {"90", "180", "270", "flipped", "flipped-90", "flipped-180", "flipped-270"}) {
    SCOPED_TRACE(transform);
    sway_.command("output HEADLESS-1 transform " + transform);
    const bool sideways = transform.ends_with("90") || transform.ends_with("270");
    Image picture = show_noise(sideways ? Size{size_.height, size_.width} : size_);
    ASSERT_TRUE(follower.reaches(picture.view()));
    ASSERT_TRUE(follower.settles());
    const Rect spot{10, 30, 25, 7};
    fill_pixels(picture.view().crop(spot), 0xff8000);
    show(picture.view(), spot);
    ASSERT_TRUE(follower.reaches(picture.view()));
    EXPECT_TRUE(agrees_with_grim(follower, "HEADLESS-1"));
  }
}

TEST_F(OnSway, AScaledOutputKeepsItsOwnPixels) {
  sway_.command("output HEADLESS-1 mode 300x240@144Hz scale 2");
  show_noise({150, 120});
  Follower follower(*backend_, options());
  EXPECT_TRUE(agrees_with_grim(follower, "HEADLESS-1"));
  EXPECT_EQ(follower.picture().size, (Size{300, 240}));
  EXPECT_DOUBLE_EQ(follower.source().info().refresh_hz, 144);
}

TEST_F(OnSway, ANewOutputJoinsTheDesktop) {
  const Image first = show_noise(size_);
  Follower all(*backend_, {.monitor = "all", .cursor = CursorMode::kHidden});
  ASSERT_TRUE(all.reaches(first.view()));

  sway_.command("create_output");
  sway_.command("output HEADLESS-1 position 0 0");
  sway_.command("output HEADLESS-2 mode 200x100 position 333 50 transform 90");
  sway_.command("focus output HEADLESS-2");
  WaylandWindow other(sway_.socket_path(), true);
  const Image second = noise_image({100, 200}, 99);
  other.show(second.view(), rect_of(second.size()));
  Image both = solid_image({433, 250}, 0);
  copy_pixels(first.view(), both.view().crop(rect_of(size_)));
  copy_pixels(second.view(), both.view().crop({333, 50, 100, 200}));
  EXPECT_TRUE(all.reaches(both.view()));
  EXPECT_TRUE(agrees_with_grim(all, ""));

  Follower named(*backend_, {.monitor = "HEADLESS-2", .cursor = CursorMode::kHidden});
  EXPECT_TRUE(named.reaches(second.view()));
}

TEST_F(OnSway, AutoPicksItAndOutlivesARestart) {
  const Capture capture({.cursor = CursorMode::kHidden});
  FrameReader reader(capture);
  const auto shows = [&](const Image& picture) {
    return wait_until([&] {
      const std::optional<Frame> frame = reader.next(10ms);
      return frame && same_pixels(view_of(*frame), picture.view());
    });
  };
  EXPECT_TRUE(shows(show_noise(size_)));
  window_.reset();
  sway_.stop();
  ASSERT_TRUE(wait_until([&] { return capture.status().state == Status::State::kPaused; }));
  sway_.start({200, 300});
  window_.emplace(sway_.socket_path(), true);
  EXPECT_TRUE(shows(show_noise({200, 300})));
  EXPECT_TRUE(wait_until([&] { return capture.status().backend == "wayland"; }));
}

TEST(OnXWayland, TheBlackRootIsRefused) {
  const Sway sway({320, 240}, true);
  const std::string display = sway.x_display();
  // Nothing in the environment gives it away, as under sudo.
  const ScopedVariables variables(
      {{"DISPLAY", display}, {"WAYLAND_DISPLAY", std::nullopt}, {"XDG_SESSION_TYPE", std::nullopt}});
  EXPECT_THAT([] { Capture(); }, testing::ThrowsMessage<Error>(HasSubstr("XWayland")));
}

}  // namespace
}  // namespace framewire::test
