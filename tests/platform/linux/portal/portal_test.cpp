#include <gmock/gmock.h>

#include <csignal>

#include "capture/conformance.hpp"
#include "platform/linux/portal/backend.hpp"
#include "platform/linux/portal/pipewire_screen.hpp"
#include "platform/linux/portal/portal_desktop.hpp"
#include "platform/linux/portal/stand_in_gpu.hpp"
#include "platform/linux/portal/tokens.hpp"
#include "platform/linux/wayland/wayland_window.hpp"
#include "support/messages.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = SourceFailure::Kind;
using State = Status::State;

class Portal : public testing::Test, public Rig {
 protected:
  Portal() { use_screen({}); }

  void use_screen(const PipeWireScreen::Options& options) {
    screen_.emplace(size_, options);
    user_.node = screen_->node();
  }

  testing::AssertionResult shows_new_noise(Follower& follower) {
    picture_ = noise_image(size_, ++seed_);
    show(picture_.view(), rect_of(size_));
    return follower.reaches(picture_.view());
  }

  Backend& backend() override { return *backend_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override { screen_->show(picture, changed); }
  bool resize() override {
    size_ = {size_.height + 31, size_.width - 20};
    return true;
  }
  Obstacle arrange_monitors(Monitors) override {
    return "the user picks the monitor, and the stream is its alone";
  }

  // As one run of the program.
  static void capture_once(const CaptureOptions& options = {}) {
    EXPECT_TRUE(Follower(*make_portal_backend(), options).step(kTimeout));
  }

  Size size_{333, 247};
  PortalDesktop desktop_;
  TestPortal& user_ = desktop_.portal();
  std::optional<PipeWireScreen> screen_;
  std::uint32_t seed_ = 0;
  Image picture_;
  std::unique_ptr<Backend> backend_ = make_portal_backend();
};

TEST_F(Portal, ConformsAndAsksOnce) {
  EXPECT_THAT(backend_->monitors(), testing::IsEmpty());
  EXPECT_EQ(user_.starts, 0);
  check_conformance(*this);
  EXPECT_EQ(user_.dialogs, 1);
}

TEST_F(Portal, RemembersEachChoiceOfMonitorFromRunToRun) {
  for (int run = 0; run < 3; ++run) {
    capture_once();
    capture_once({.monitor = "left"});
  }
  EXPECT_EQ(user_.dialogs, 2);
}

TEST_F(Portal, AWindowIsNeverRestoredByAToken) {
  const CaptureOptions window{.window = "slides"};
  // As an earlier version would have left it.
  capture_once();
  portal::store_token(window, portal::load_token({}));
  for (int run = 0; run < 2; ++run) capture_once(window);
  EXPECT_EQ(user_.dialogs, 3);
  EXPECT_EQ(portal::load_token(window), "");
  EXPECT_NE(portal::load_token({}), "");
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
    for (int tries = 0; tries < 10; ++tries) Follower(*backend_, {}).step(kTimeout);
  };
  EXPECT_THAT(reopen_often, ThrowsMessage<SourceFailure>(HasSubstr("not asked again")));
  EXPECT_EQ(user_.dialogs, 3);
}

TEST_F(Portal, AFullScreenGameConformsThroughDmaBuf) {
  use_screen({.modifiers = {kExternalModifier, kTiledModifier}, .direct_scanout = true});
  backend_ = make_portal_backend(find_stand_in_egl);
  check_conformance(*this);
}

TEST_F(Portal, TheImplicitModifierOfOlderGpusIsTaken) {
  use_screen({.modifiers = {portal::kImplicitModifier}, .direct_scanout = true});
  backend_ = make_portal_backend(find_stand_in_egl);
  Follower follower(*backend_, {});
  EXPECT_TRUE(shows_new_noise(follower));
  EXPECT_THAT(follower.source().info().wait_method, HasSubstr("DMA-BUF"));
}

TEST_F(Portal, OrdinaryMemoryIsUsedWhereverDmaBufFails) {
  const auto check = [&](const char* what, portal::FindEglFunction egl,
                         const PipeWireScreen::Options& options) {
    SCOPED_TRACE(what);
    use_screen(options);
    const int starts = user_.starts;
    backend_ = make_portal_backend(egl);
    Follower follower(*backend_, {});
    EXPECT_TRUE(shows_new_noise(follower));
    EXPECT_TRUE(shows_new_noise(follower));
    EXPECT_EQ(follower.source().info().wait_method, "PipeWire buffers");
    EXPECT_EQ(user_.starts, starts + 1);
  };
  check("no EGL", [](const char*) { return SharedLibrary::Function(); }, {.modifiers = {kTiledModifier}});
  check("not offered", find_stand_in_egl, {});
  check("no common modifier", find_stand_in_egl, {.modifiers = {kExternalModifier}});
  check("the import fails", find_refusing_egl, {.modifiers = {kTiledModifier}});
  check("none comes", find_stand_in_egl, {.modifiers = {kTiledModifier}, .dma_buf_is_broken = true});
  const ScopedVariable turned_off("FRAMEWIRE_NO_DMA_BUF", "1");
  check("turned off", find_stand_in_egl, {.modifiers = {kTiledModifier}});
}

TEST_F(Portal, MisplacedDamageHeals) {
  use_screen({.misplaces_damage = true});
  Follower follower(*backend_, {});
  ASSERT_TRUE(shows_new_noise(follower));
  // The second one's damage falls outside the picture.
  for (const Rect change : {Rect{10, 10, 40, 30}, Rect{200, 200, 9, 9}}) {
    fill_pixels(picture_.view().crop(change), 0x00ff00);
    show(picture_.view(), change);
    ASSERT_TRUE(follower.reaches(picture_.view()));
  }
}

TEST_F(Portal, TheCompositorIsGivenNoLimitOnItsRate) {
  Follower follower(*backend_, {.max_fps = 60});
  screen_->animate();
  ASSERT_TRUE(follower.step_until([&] { return screen_->counts().frames > 20; }));
  EXPECT_EQ(screen_->counts().too_early, 0);
  EXPECT_EQ(follower.source().info().refresh_hz, 144);
}

TEST_F(Portal, ANewRefreshRateIsFollowed) {
  for (const std::uint32_t least_fps : {0, 1}) {
    use_screen({.least_fps = least_fps});
    backend_ = make_portal_backend();
    check_a_new_rate_is_followed(*this, [&](int hertz) { screen_->set_refresh_hz(hertz); });
  }
}

TEST_F(Portal, WhereALimitIsNeededItIsTheMonitorsRate) {
  use_screen({.least_fps = 1});
  Follower follower(*backend_, {.max_fps = 60});
  ASSERT_TRUE(shows_new_noise(follower));
  EXPECT_EQ(screen_->agreed_max_fps(), 144);
}

// The token would restore the next stream, as a desktop may restore a similar window or its first monitor.
TEST_F(Portal, AStreamThatGoesIsNotReplaced) {
  for (const CaptureOptions& options : {CaptureOptions{}, CaptureOptions{.window = "slides"}}) {
    backend_ = make_portal_backend();
    Follower follower(*backend_, options);
    ASSERT_TRUE(shows_new_noise(follower));
    const int starts = user_.starts;
    use_screen({});
    for (int tries = 0; tries < 2; ++tries)
      EXPECT_EQ(follower.failure().value().code(), ErrorCode::kShareEnded);
    EXPECT_EQ(user_.starts, starts);
  }
}

TEST_F(Portal, AWindowIsNotRestoredAfterACrash) {
  Follower follower(*backend_, {.window = "slides"});
  ASSERT_TRUE(shows_new_noise(follower));
  desktop_.stop_pipewire();
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kShareEnded);
}

TEST_F(Portal, ALaterCrashDoesNotUndoAnEndThatNobodyWatched) {
  LogBook log;
  Follower follower(*backend_, {.log = log.sink()});
  ASSERT_TRUE(shows_new_noise(follower));
  ASSERT_TRUE(follower.source().suspend());
  screen_.reset();
  ASSERT_TRUE(log.comes_to_say("the share is over"));
  desktop_.stop_pipewire();
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kShareEnded);
}

TEST_F(Portal, APauseKeepsTheShare) {
  const Rect region{0, 0, 300, 200};
  Follower follower(*backend_, {.window = "slides", .region = region});
  ASSERT_TRUE(follower.step(kTimeout));
  show(solid_image({100, 100}, 0).view(), Rect{0, 0, 100, 100});
  for (int tries = 0; tries < 5; ++tries) EXPECT_EQ(follower.failure().value().code(), ErrorCode::kNoTarget);
  picture_ = noise_image(size_, 1);
  show(picture_.view(), rect_of(size_));
  EXPECT_TRUE(follower.reaches(picture_.view().crop(region)));
  EXPECT_EQ(user_.starts, 1);
}

TEST_F(Portal, AStuckLinkIsNegotiatedAgain) {
  for (const bool uses_dma_buf : {false, true}) {
    use_screen({.modifiers = {kTiledModifier}});
    backend_ = make_portal_backend(uses_dma_buf ? find_stand_in_egl : find_refusing_egl);
    Follower follower(*backend_, {});
    ASSERT_TRUE(shows_new_noise(follower));
    const int starts = user_.starts;
    ASSERT_TRUE(follower.source().suspend());
    screen_->stall();
    EXPECT_TRUE(shows_new_noise(follower));
    EXPECT_EQ(follower.source().info().wait_method,
              uses_dma_buf ? "PipeWire buffers (DMA-BUF)" : "PipeWire buffers");
    EXPECT_EQ(user_.starts, starts);
  }
}

TEST_F(Portal, NothingWaitsForAStoppedService) {
  backend_ = make_portal_backend(portal::find_egl_function, {kShortAnswerTimeout, kShortAnswerTimeout});
  for (const Process* service : {&desktop_.pipewire(), &desktop_.front()}) {
    service->signal(SIGSTOP);
    EXPECT_THAT([&] { backend_->open({}); },
                testing::Throws<Error>(testing::Property(&Error::code, ErrorCode::kDisplaySilent)));
    service->signal(SIGCONT);
  }
  EXPECT_EQ(user_.starts, 0);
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
  ASSERT_TRUE(follower.step(kTimeout));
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
    return follower->step(kTimeout) && follower->settles() && follower->cursor().shape;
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

TEST_F(OnMutter, AStoppedServicePausesAndTheSameShareResumes) {
  backend_ = make_portal_backend(portal::find_egl_function, {.service = kShortAnswerTimeout});
  use_a_window();
  show(noise_image(size_, 0).view(), rect_of(size_));
  for (const Process* service : {&desktop_.mutter(), &desktop_.pipewire()}) {
    int starts_before_pause = 0;
    check_a_stopped_server_is_a_pause(*this, [&](bool stopped) {
      if (stopped) starts_before_pause = desktop_.portal().starts;
      service->signal(stopped ? SIGSTOP : SIGCONT);
    });
    EXPECT_EQ(desktop_.portal().starts, starts_before_pause);
  }
}

// Mutter closes the session for that, as it does for the user's stop.
TEST_F(OnMutter, AChangeOfTheSharedMonitorIsNoStop) {
  desktop_.stop_mutter();
  desktop_.start_mutter({size_, Size{200, 300}});
  Follower follower(*backend_, options_);
  ASSERT_TRUE(follower.step(kTimeout));
  arrange_mutter_monitors(desktop_.bus_address(), {{size_, {200, 0}}, {{200, 300}}});
  EXPECT_TRUE(follower.step_until([&] { return desktop_.portal().starts == 2; }));
  EXPECT_EQ(desktop_.portal().dialogs, 1);
}

// Each monitor's picture is its own, and a window that lies on one shows where that monitor is.
TEST_F(OnMutter, AllMonitorsAreJoinedAsTheyStand) {
  desktop_.stop_mutter();
  desktop_.start_mutter({size_, Size{200, 100}});
  arrange_mutter_monitors(desktop_.bus_address(), {{size_, {200, 0}}, {{200, 100}, {0, 40}}});
  Follower follower(*backend_, {.monitor = "all", .cursor = CursorMode::kHidden});
  ASSERT_TRUE(follower.step(kTimeout));
  ASSERT_EQ(follower.picture().size, (Size{600, 300}));
  for (const bool rests_first : {false, true, false}) {
    if (rests_first) follower.source().suspend();
    const Image picture = noise_image(size_, ++seed_);
    show(picture.view(), rect_of(size_));
    EXPECT_TRUE(follower.step_until([&] {
      return static_cast<bool>(same_pixels(follower.picture().crop({200, 0, 400, 300}), picture.view()));
    }));
  }
  EXPECT_TRUE(same_pixels(follower.picture().crop({0, 0, 200, 40}), solid_image({200, 40}, 0).view()));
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
