#include <gmock/gmock.h>
#include <wayland-client-protocol.h>

#include "capture/conformance.hpp"
#include "platform/linux/wayland/backend.hpp"
#include "platform/linux/wayland/fake_compositor.hpp"
#include "platform/platform.hpp"
#include "support/messages.hpp"
#include "support/posix/scoped_variables.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;
using Kind = SourceFailure::Kind;

class FakeRig : public Rig {
 public:
  explicit FakeRig(const FakeCompositor::Options& options) : size_(options.size), compositor_(options) {
    compositor_.show(kOther, solid_image(size_, kForeignColour).view(), {});
  }

  Backend& backend() override { return *backend_; }
  FakeCompositor& compositor() { return compositor_; }
  CaptureOptions options() const override { return options_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override {
    compositor_.show(shared_, picture, changed);
  }
  bool resize() override {
    size_ = {size_.height + 31, size_.width - 20};
    return true;
  }

  Obstacle arrange_monitors(Monitors layout) override {
    std::vector<std::string> names{kOther};
    if (layout != Monitors::kOtherAlone)
      names.insert(layout == Monitors::kOtherFirst ? names.end() : names.begin(), shared_);
    compositor_.set_outputs(names);
    return std::nullopt;
  }
  Obstacle overlap(Overlap) override { return "a compositor draws the shared window by itself"; }
  Obstacle replace_window() override {
    compositor_.close_window(shared_);
    compositor_.open_window(kOther, "My slides");
    return std::nullopt;
  }

  void use_a_short_timeout() { backend_ = make_wayland_backend(kShortAnswerTimeout); }

  void use_a_window() {
    shared_ = "window";
    options_.window = "slides";
    compositor_.open_window(shared_, "My slides");
  }

  Image show_noise(std::uint32_t seed) {
    Image picture = noise_image(size_, seed);
    show(picture.view(), rect_of(size_));
    return picture;
  }

  static constexpr const char* kOther = "FAKE-2";

 private:
  Size size_;
  std::string shared_ = FakeCompositor::kFirstOutput;
  CaptureOptions options_{.cursor = CursorMode::kHidden};
  FakeCompositor compositor_;
  ScopedVariable display_{"WAYLAND_DISPLAY", compositor_.socket_path()};
  std::unique_ptr<Backend> backend_ = make_wayland_backend();
};

TEST(Screencopy, PaddedRowsConform) {
  FakeRig rig({.padding_px = 13});
  check_conformance(rig);
}

TEST(Screencopy, InvertedRowsInAnotherFormatConform) {
  FakeRig rig({.shm_format = WL_SHM_FORMAT_XBGR8888, .padding_px = 1, .y_inverted = true});
  check_conformance(rig);
}

TEST(Screencopy, BuffersThatAreUprightAlreadyConform) {
  FakeRig rig({.transform = WL_OUTPUT_TRANSFORM_90, .upright_buffers = true});
  check_conformance(rig);
}

TEST(Screencopy, AStillOutputDoesNotHoldUpAnother) {
  FakeRig rig({.serves_in_turn = true});
  rig.arrange_monitors(Rig::Monitors::kOtherFirst);
  const auto [width, height] = rig.size();
  Image both = solid_image({2 * width, height}, Rig::kForeignColour);
  Follower follower(rig.backend(), {.monitor = "all", .cursor = CursorMode::kHidden});
  for (std::uint32_t seed = 1; seed < 5; ++seed) {
    copy_pixels(rig.show_noise(seed).view(), both.view().crop({width, 0, width, height}));
    ASSERT_TRUE(follower.reaches(both.view()));
  }
}

TEST(Screencopy, FailuresHaveTheirKindAndReason) {
  const auto check = [](const FakeCompositor::Options& options, Kind kind, ErrorCode code,
                        const std::string& reason) {
    FakeRig rig(options);
    EXPECT_THAT(
        [&] { Follower(rig.backend(), {}).step(kTimeout); },
        testing::Throws<SourceFailure>(AllOf(testing::Property(&SourceFailure::kind, kind),
                                             testing::Property(&SourceFailure::code, code),
                                             testing::Property(&SourceFailure::what, HasSubstr(reason)))));
  };
  using enum ErrorCode;
  check({.screencopy = false}, Kind::kUnavailable, kNoBackend, "use the backend portal");
  check({.padding_px = -1}, Kind::kUnavailable, kNoBackend, "impossible buffer");
  for (const bool image_copy : {false, true}) {
    check({.shm_format = WL_SHM_FORMAT_YUYV, .image_copy = image_copy}, Kind::kUnavailable, kNoBackend,
          "unknown pixel format");
    check({.image_copy = image_copy, .copies_fail = true}, Kind::kPaused, kTargetHidden,
          "the monitor is off");
  }
}

TEST(ImageCopy, IsPreferredAndConforms) {
  FakeRig rig({.image_copy = true});
  EXPECT_THAT(Follower(rig.backend(), {}).source().info().wait_method, HasSubstr("ext-image-copy-capture"));
  check_conformance(rig);
}

TEST(ImageCopy, TurnedBuffersInAnotherFormatConform) {
  FakeRig rig({.shm_format = WL_SHM_FORMAT_XBGR8888,
               .transform = WL_OUTPUT_TRANSFORM_270,
               .screencopy = false,
               .image_copy = true});
  check_conformance(rig);
}

TEST(ImageCopy, TheFramesTransformCountsAndNotTheOutputs) {
  for (const std::uint32_t transform : {1, 2, 3}) {
    for (const bool upright : {false, true}) {
      FakeRig rig({.transform = transform, .image_copy = true, .upright_buffers = upright});
      const Image picture = rig.show_noise(1);
      EXPECT_TRUE(Follower(rig.backend(), rig.options()).reaches(picture.view()))
          << transform << ' ' << upright;
    }
  }
}

TEST(ImageCopy, AWindowConforms) {
  FakeRig rig({.transform = WL_OUTPUT_TRANSFORM_90, .image_copy = true});
  rig.use_a_window();
  check_conformance(rig);
}

TEST(ImageCopy, AWindowIsFoundByItsListedIdAndEndsWhenClosed) {
  FakeRig rig({.image_copy = true});
  rig.use_a_window();
  const Image picture = rig.show_noise(1);
  const std::vector<WindowInfo> windows = rig.backend().windows();
  ASSERT_THAT(windows, testing::ElementsAre(testing::Field(&WindowInfo::title, "My slides")));
  Follower follower(rig.backend(), {.window = std::to_string(windows[0].id), .cursor = CursorMode::kHidden});
  ASSERT_TRUE(follower.reaches(picture.view()));
  follower.forbid(Rig::kForeignColour);
  rig.replace_window();
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kShareEnded);
}

TEST(ImageCopy, AClosedWindowIsWaitedForAndOnlyItsProgramsIsTaken) {
  FakeRig rig({.image_copy = true});
  rig.use_a_window();
  CaptureOptions options = rig.options();
  options.waits_for_window = true;
  ASSERT_TRUE(Follower(rig.backend(), options).step(kTimeout));
  rig.compositor().close_window("window");
  rig.compositor().open_window(FakeRig::kOther, "My slides", "browser");
  EXPECT_EQ(code_of([&] { Follower(rig.backend(), options); }), ErrorCode::kNoTarget);

  const Image picture = noise_image(rig.size(), 1);
  rig.compositor().open_window("reopened", "My slides");
  rig.compositor().show("reopened", picture.view(), {});
  EXPECT_TRUE(Follower(rig.backend(), options).reaches(picture.view()));
}

TEST(ImageCopy, AWindowIsNotLookedForInTheCompositorsNextRun) {
  FakeRig first({.image_copy = true});
  first.use_a_window();
  ASSERT_TRUE(Follower(first.backend(), first.options()).step(kTimeout));
  FakeRig next({.image_copy = true});
  next.use_a_window();
  std::filesystem::rename(next.compositor().socket_path(), first.compositor().socket_path());
  EXPECT_THAT([&] { Follower(first.backend(), first.options()); },
              testing::Throws<Error>(testing::Property(&Error::code, ErrorCode::kShareEnded)));
}

// The parameter is whether the compositor has ext-image-copy-capture.
class EitherProtocol : public testing::TestWithParam<bool> {
 protected:
  std::optional<FakeRig> rig_{std::in_place, FakeCompositor::Options{.image_copy = GetParam()}};
};
INSTANTIATE_TEST_SUITE_P(Wayland, EitherProtocol, testing::Bool());

TEST_P(EitherProtocol, TheCursorIsPaintedOnlyWhenAskedFor) {
  for (const CursorMode mode : {CursorMode::kPainted, CursorMode::kSeparate, CursorMode::kHidden}) {
    Follower follower(rig_->backend(), {.cursor = mode});
    ASSERT_TRUE(follower.step(kTimeout));
    EXPECT_EQ((*follower.picture().data & kColourMask) == FakeCompositor::kCursorColour,
              mode == CursorMode::kPainted);
  }
}

TEST_P(EitherProtocol, ANewRefreshRateIsFollowed) {
  check_a_new_rate_is_followed(*rig_, [&](int hertz) { rig_->compositor().set_refresh_hz(hertz); });
}

TEST_P(EitherProtocol, AStoppedCompositorIsAPause) {
  rig_->use_a_short_timeout();
  check_a_stopped_server_is_a_pause(*rig_, [&](bool stopped) { rig_->compositor().set_stopped(stopped); });
}

TEST_P(EitherProtocol, NoOtherBackendTakesOverFromACompositorThatHasGone) {
  const Capture capture(rig_->options());
  FrameReader reader(capture);
  rig_.reset();
  ASSERT_TRUE(
      wait_until([&] { return !reader.next(10ms) && capture.status().code == ErrorCode::kNoBackend; }));
  EXPECT_EQ(capture.status().backend, "wayland");
}

TEST(WaylandControl, IsRefusedWhereKeysCouldLeaveWhatIsShared) {
  FakeRig rig({.lists_virtual_devices = true});
  const auto start = [](CaptureOptions options) {
    options.backend = "wayland";
    options.control = true;
    return std::make_unique<Capture>(options);
  };
  EXPECT_THAT(message_of<UsageError>([&] {
                start({.region = Rect{0, 0, 9, 9}});
              }),
              HasSubstr("leave the region"));

  const auto capture = start({});
  const FrameReader reader(*capture);
  rig.arrange_monitors(Rig::Monitors::kSharedFirst);
  EXPECT_TRUE(wait_until([&] { return capture->status().code == ErrorCode::kBadOption; }));
  EXPECT_THAT(message_of<UsageError>([&] { start({}); }), HasSubstr("share all monitors"));
  EXPECT_NO_THROW(start({.monitor = "all"}));
}

// An X display that works, and a Wayland desktop on which nothing does.
class BackendChoice : public testing::Test {
 protected:
  TempFolder folder_;
  Xvfb server_;
  ScopedVariables variables_{{{"DISPLAY", server_.display()},
                              {"WAYLAND_DISPLAY", folder_ / "wayland"},
                              {"XDG_RUNTIME_DIR", folder_.path()},
                              {"XDG_SESSION_TYPE", std::nullopt},
                              {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + (folder_ / "bus").string()}}};
};

TEST_F(BackendChoice, OnWaylandX11IsUsedOnlyWhenNamed) {
  EXPECT_THAT([] { Capture(); },
              ThrowsMessage<Error>(AllOf(HasSubstr("no Wayland compositor answers"), HasSubstr("portal: "))));
  EXPECT_EQ(Capture({.backend = "x11"}).status().backend, "x11");
  for (const BackendInfo& backend : list_targets().backends) {
    EXPECT_EQ(backend.problem.empty(), backend.name == "demo") << backend.name;
  }
}

TEST_F(BackendChoice, ElsewhereX11IsTheOnlyOne) {
  const ScopedVariable no_wayland("WAYLAND_DISPLAY", std::nullopt);
  const Backends backends = choose_backends({});
  ASSERT_EQ(backends.size(), 1U);
  EXPECT_EQ(backends[0]->traits().name, "x11");
}

}  // namespace
}  // namespace framewire::test
