#include <gmock/gmock.h>

#include "capture/conformance.hpp"
#include "capture/linux/pipewire_screen.hpp"
#include "capture/linux/portal_desktop.hpp"
#include "capture/linux/wayland_window.hpp"
#include "capture/portal/backend.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = SourceFailure::Kind;
using State = Status::State;

class Portal : public testing::Test, public Rig {
 protected:
  Portal() { desktop_.portal().node = screen_.node(); }

  Backend& backend() override { return *backend_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override { screen_.show(picture, changed); }
  bool resize() override {
    size_ = {size_.height + 31, size_.width - 20};
    return true;
  }

  // As one run of the program.
  static void capture_once(const CaptureOptions& options = {}) {
    EXPECT_TRUE(Follower(*make_portal_backend(), options).step(kPatience));
  }

  Size size_{333, 247};
  PortalDesktop desktop_;
  TestPortal& user_ = desktop_.portal();
  PipeWireScreen screen_{size_};
  std::unique_ptr<Backend> backend_ = make_portal_backend();
};

TEST_F(Portal, ConformsAndAsksOnce) {
  EXPECT_THAT(backend_->monitors(), testing::IsEmpty());
  EXPECT_EQ(user_.starts, 0);
  check_conformance(*this);
  EXPECT_EQ(user_.dialogs, 1);
}

TEST_F(Portal, RemembersEachChoiceFromRunToRun) {
  for (int run = 0; run < 3; ++run) {
    capture_once();
    capture_once({.window = "slides"});
  }
  EXPECT_EQ(user_.dialogs, 2);
}

TEST_F(Portal, ARefusalOrAFailureIsFinal) {
  for (const std::uint32_t answer : {1, 2}) {
    user_.answer = answer;
    user_.dialogs = 0;
    const auto backend = make_portal_backend();
    for (int tries = 0; tries < 2; ++tries) {
      EXPECT_THAT([&] { backend->open({}); },
                  testing::Throws<SourceFailure>(testing::Property(&SourceFailure::kind, Kind::kEnded)));
    }
    EXPECT_EQ(user_.dialogs, 1);
  }
  user_.answer = 1;
  EXPECT_THAT([] { Capture(); }, ThrowsMessage<Error>(HasSubstr("the screen share was refused")));
}

TEST_F(Portal, WithoutTokensTheUserIsNotAskedForEver) {
  user_.remembers = false;
  const auto reopen_often = [&] {
    for (int tries = 0; tries < 10; ++tries) Follower(*backend_, {}).step(kPatience);
  };
  EXPECT_THAT(reopen_often, ThrowsMessage<SourceFailure>(HasSubstr("not asked again")));
  EXPECT_EQ(user_.dialogs, 3);
}

class OnMutter : public testing::Test, public Rig {
 protected:
  OnMutter() { desktop_.start_mutter(size_); }

  Traits traits() const override { return {.precise_damage = false}; }
  Backend& backend() override { return *backend_; }
  CaptureOptions options() const override { return options_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override {
    if (!window_) window_.emplace(desktop_.socket_path(), options_.window.empty());
    window_->show(picture, changed);
    window_->wait_until_shown();
  }
  bool resize() override {
    if (options_.window.empty()) return false;
    size_ = {size_.width + 31, size_.height - 20};
    return true;
  }

  void use_a_window() {
    options_.window = "any";
    size_ = {201, 151};
  }

  bool new_picture_arrives(FrameReader& reader) {
    const Image picture = noise_image(size_, ++seed_);
    show(picture.view(), rect_of(size_));
    return wait_until([&] {
      const std::optional<Frame> frame = reader.next(10ms);
      return frame && same_pixels(view_of(*frame), picture.view());
    });
  }

  static bool becomes(const Capture& capture, State state) {
    return wait_until([&] { return capture.status().state == state; });
  }

  Size size_{400, 300};
  std::uint32_t seed_ = 0;
  CaptureOptions options_{.cursor = CursorMode::kHidden};
  PortalDesktop desktop_;
  std::optional<WaylandWindow> window_;
  std::unique_ptr<Backend> backend_ = make_portal_backend();
};

TEST_F(OnMutter, AMonitorConforms) { check_conformance(*this); }

TEST_F(OnMutter, AWindowConformsAndEndsWhenClosed) {
  use_a_window();
  check_conformance(*this);
  Follower follower(*backend_, options_);
  ASSERT_TRUE(follower.step(kPatience));
  window_.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kEnded);
}

// Mutter sends each shape and place once, and a loaded machine can lose that buffer, so both are tried again.
TEST_F(OnMutter, TheCursorComesApartFromThePixels) {
  const MutterMouse mouse(desktop_.bus_address());
  mouse.move_to({10, 10});
  std::optional<Follower> follower;
  ASSERT_TRUE(wait_until([&] {
    follower.emplace(*backend_, CaptureOptions{});
    return follower->step(kPatience) && follower->settles() && follower->cursor().shape;
  }));
  const Image before = copy_of(follower->picture());
  // More moves than the stream has buffers.
  for (int x = 100; x < 112; ++x) {
    ASSERT_TRUE(wait_until([&] {
      mouse.move_to({x, 80});
      follower->settles();
      const Cursor& cursor = follower->cursor();
      return cursor.shape && cursor.position + cursor.shape->hotspot == Point{x, 80};
    }));
  }
  EXPECT_TRUE(same_pixels(follower->picture(), before.view()));
}

TEST_F(OnMutter, AutoOutlivesRestartsButNotTheUsersStop) {
  const Capture capture(options_);
  FrameReader reader(capture);
  ASSERT_TRUE(new_picture_arrives(reader));
  EXPECT_TRUE(wait_until([&] { return capture.status().backend == "portal"; }));

  desktop_.stop_pipewire();
  ASSERT_TRUE(becomes(capture, State::kPaused)) << capture.status().reason;
  desktop_.start_pipewire();
  ASSERT_TRUE(new_picture_arrives(reader)) << capture.status().reason;

  window_.reset();
  desktop_.stop_mutter();
  ASSERT_TRUE(becomes(capture, State::kPaused)) << capture.status().reason;
  desktop_.start_mutter(size_ = {320, 200});
  ASSERT_TRUE(new_picture_arrives(reader)) << capture.status().reason;
  EXPECT_EQ(desktop_.portal().dialogs, 1);

  const int starts = desktop_.portal().starts;
  desktop_.portal().stop_sharing = true;
  ASSERT_TRUE(becomes(capture, State::kEnded));
  EXPECT_EQ(capture.status().reason, "the screen share was stopped");
  EXPECT_EQ(desktop_.portal().starts, starts);
}

}  // namespace
}  // namespace framewire::test
