#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <array>
#include <thread>

#include "feed/hub.hpp"
#include "platform/linux/x11/copier.hpp"
#include "platform/linux/x11/x11_client.hpp"

namespace framewire::test {
namespace {

using testing::HasSubstr;
using Kind = SourceFailure::Kind;

void add_mode(const Xvfb& server, Size size, int refresh_hz) {
  const std::string name = fmt::format("{}x{}@{}", size.width, size.height, refresh_hz);
  const std::string width = std::to_string(size.width), height = std::to_string(size.height);
  // With 1000x1000 in all, the clock in MHz is the rate in Hz.
  xrandr(server, {"--newmode", name, std::to_string(refresh_hz), width, width, width, "1000", height, height,
                  height, "1000"});
  xrandr(server, {"--addmode", "screen", name});
  xrandr(server, {"--output", "screen", "--mode", name});
}

struct Server {
  std::string name;
  int depth = 24;
  std::string without;
  std::string method;
  Rig::Traits traits;
};

void PrintTo(const Server& server, std::ostream* out) { *out << server.name; }

class ScreenRig : public Rig {
 public:
  explicit ScreenRig(const Server& kind)
      : kind_(kind),
        server_(size_, kind.depth,
                kind.without.empty() ? std::vector<std::string>{}
                                     : std::vector<std::string>{"-extension", kind.without}) {}

  Traits traits() const override { return kind_.traits; }
  Backend& backend() override { return *backend_; }
  Size size() const override { return size_; }
  void show(ImageView picture, const Region& changed) override {
    client_.show(client_.root(), picture, changed);
  }
  bool resize() override {
    if (kind_.without == "RANDR") return false;
    size_ = ++resizes_ % 2 == 1 ? Size{150 + resizes_, 101} : Size{330, 200 + resizes_};
    add_mode(server_, size_, 60);
    return true;
  }
  Obstacle arrange_monitors(Monitors) override { return "the whole screen is the monitor here"; }

 private:
  Server kind_;
  Size size_{333, 247};
  int resizes_ = 0;
  Xvfb server_;
  X11Client client_{server_.display()};
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display());
};

// The left half of the screen is shared.
class TwoMonitorRig : public Rig {
 public:
  TwoMonitorRig() {
    client_.fill(client_.root(), std::array{xcb_rectangle_t{100, 0, 100, 100}}, kForeignColour);
    xrandr(server_, {"--setmonitor", "*shared", "100/1x100/1+0+0", "screen"});
  }

  Backend& backend() override { return *backend_; }
  Size size() const override { return {100, 100}; }
  void show(ImageView picture, const Region& changed) override {
    client_.show(client_.root(), picture, changed);
  }
  Obstacle arrange_monitors(Monitors layout) override {
    if (has_other_) xrandr(server_, {"--delmonitor", "other"});
    has_other_ = true;
    if (layout == Monitors::kSharedFirst && !has_shared_) {
      xrandr(server_, {"--setmonitor", "*shared", "100/1x100/1+0+0", "none"});
    }
    xrandr(server_, {"--setmonitor", layout == Monitors::kSharedFirst ? "other" : "*other",
                     "100/1x100/1+100+0", "none"});
    has_shared_ = layout != Monitors::kOtherAlone;
    if (!has_shared_) xrandr(server_, {"--delmonitor", "shared"});
    return std::nullopt;
  }

 private:
  bool has_shared_ = true;
  bool has_other_ = false;
  Xvfb server_{{200, 100}};
  X11Client client_{server_.display()};
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display());
};

TEST(X11Monitors, OnlyTheSharedOneIsShown) {
  TwoMonitorRig rig;
  check_only_the_target_is_shown(rig);
}

class X11Conformance : public testing::TestWithParam<Server> {};

TEST_P(X11Conformance, Holds) {
  ScreenRig rig(GetParam());
  EXPECT_EQ(Follower(rig.backend(), {}).source().info().wait_method, GetParam().method);
  check_conformance(rig);
}

INSTANTIATE_TEST_SUITE_P(
    , X11Conformance,
    testing::Values(Server{"Depth24", 24, "", "DAMAGE events, shared pixmaps"},
                    Server{"Depth15", 15, "", "DAMAGE events, shared images", {.tolerance = 4}},
                    Server{"Depth16", 16, "", "DAMAGE events, shared images", {.tolerance = 4}},
                    Server{"Depth30", 30, "", "DAMAGE events, shared images"},
                    Server{"NoShm", 24, "MIT-SHM", "DAMAGE events, plain images"},
                    Server{"Depth16NoShm", 16, "MIT-SHM", "DAMAGE events, plain images", {.tolerance = 4}},
                    Server{"NoDamage", 24, "DAMAGE", "polling, shared pixmaps", {.quiet_when_still = false}},
                    Server{"NoRandr", 24, "RANDR", "DAMAGE events, shared pixmaps"}),
    testing::PrintToStringParamName());

class X11Screen : public testing::Test {
 protected:
  static constexpr Size kSize{320, 240};

  X11Screen() { client_.show(client_.root(), picture_.view(), rect_of(kSize)); }

  Image picture_ = noise_image(kSize, 1);
  Xvfb server_{kSize};
  X11Client client_{server_.display()};
  std::unique_ptr<Backend> backend_ = x11_backend_for(server_.display());
};

TEST_F(X11Screen, MonitorsAreListedAndFollowed) {
  xrandr(server_, {"--setmonitor", "left", "100/1x240/1+0+0", "screen"});
  xrandr(server_, {"--setmonitor", "*right", "220/1x200/1+100+40", "none"});
  const std::vector<MonitorInfo> monitors = backend_->monitors();
  ASSERT_EQ(monitors.size(), 2U);
  EXPECT_EQ(monitors[0].name, "right");
  EXPECT_TRUE(monitors[0].primary);

  EXPECT_TRUE(Follower(*backend_, {.monitor = "all"}).reaches(picture_.view()));
  EXPECT_TRUE(Follower(*backend_, {.monitor = "left"}).reaches(picture_.view().crop({0, 0, 100, 240})));
  Follower follower(*backend_, {.monitor = "right"});
  EXPECT_TRUE(follower.reaches(picture_.view().crop({100, 40, 220, 200})));

  follower.take_damage();
  client_.fill(client_.root(), std::array{xcb_rectangle_t{0, 0, 50, 50}}, 0);
  client_.fill(client_.root(), std::array{xcb_rectangle_t{110, 50, 5, 5}}, 0);
  ASSERT_TRUE(follower.step(kTimeout));
  EXPECT_EQ(follower.take_damage().area(), 25) << "a change on another monitor was reported";
  xrandr(server_, {"--delmonitor", "right"});
  EXPECT_EQ(follower.failure().value().kind(), Kind::kNoTarget);
}

TEST_F(X11Screen, ANewRefreshRateTakesEffectWhileItIsWatched) {
  const ScopedVariable display("DISPLAY", server_.display());
  const xcb_window_t window = client_.open_window({0, 0, 64, 64}, "game");
  add_mode(server_, {300, 200}, 50);
  int refresh_hz = 50;
  for (const std::string& target : {std::string(), std::to_string(window)}) {
    const Capture capture({.backend = "x11", .window = target});
    const FrameReader reader(capture);
    EXPECT_DOUBLE_EQ(hub_of(capture)->fps(), refresh_hz);
    refresh_hz += 94;
    add_mode(server_, {300, 200}, refresh_hz);
    EXPECT_TRUE(wait_until([&] { return hub_of(capture)->fps() == refresh_hz; })) << target;
  }
}

// Each update paints all cells alike and is one request, but the damage of two updates differs.
TEST_F(X11Screen, NoPictureHoldsAPartOfAnUpdate) {
  const std::array<xcb_rectangle_t, 3> cells{{{0, 0, 320, 100}, {0, 110, 320, 100}, {0, 220, 320, 20}}};
  client_.fill(client_.root(), cells, 0);
  const std::jthread painter([&](const std::stop_token& stop) {
    for (Pixel count = 1; !stop.stop_requested(); ++count) {
      client_.fill(client_.root(), std::span(cells).subspan(count % 2, 2), count);
    }
  });
  Follower follower(*backend_, {});
  for (int grabs = 0; grabs < 300; ++grabs) {
    ASSERT_TRUE(follower.step(kTimeout));
    const auto count = [&](int cell) { return *follower.picture().row(cells[cell].y) & kColourMask; };
    ASSERT_EQ(count(1), std::max(count(0), count(2)));
  }
}

// Xvfb has no GPU, but the placement can claim one.
TEST_F(X11Screen, OnAGpuStaleAreasComeFromThePreviousBuffer) {
  const x11::Display display(x11::Connector(server_.display(), kTimeout).connect({}), {});
  x11::Copier copier(display, display.root(), {.area = rect_of(kSize), .depth = 24, .on_gpu = true});
  const auto copy = [&] {
    copier.begin();
    return copier.finish();
  };
  Random random(5);
  std::deque<Grab> held;
  for (int round = 0; round < 40; ++round) {
    // At times more specks than a frame's damage has rectangles.
    RectList changed;
    for (int left = round % 8 == 0 ? 600 : 2; left > 0; --left) {
      const Rect rect = random.rect_in(kSize);
      changed.push_back(round % 8 == 0 ? rect_at(rect.origin(), {1, 1}) : rect);
    }
    copy_pixels(noise_image(kSize, random.bits()).view(), picture_.view(), Region(changed));
    client_.show(client_.root(), picture_.view(), Region(changed));
    held.push_back(copy());
    ASSERT_TRUE(same_pixels(held.back().pixels, picture_.view())) << "round " << round;
    const Rect cursor = random.rect_in(kSize);
    fill_pixels(held.back().buffer->pixels.crop(cursor), 0);
    held.back().buffer->stale |= cursor;
    if (held.size() > 2) held.pop_front();
  }

  // A pixel that the server does not have shows where the next buffer's came from.
  held.clear();
  const Grab first = copy();
  client_.fill(client_.root(), std::array{xcb_rectangle_t{0, 0, 9, 9}}, 0x00ff00);
  const Grab second = copy();
  *second.buffer->pixels.at({1, 1}) = 0x123456;
  EXPECT_EQ(*copy().pixels.at({1, 1}), 0x123456U);
}

TEST_F(X11Screen, TheCursorIsFollowedAndStaysOutOfThePixels) {
  client_.set_cursor(client_.root(), 8, 0xff8000);
  client_.move_mouse({50, 60});
  Follower follower(*backend_, {.region = Rect{10, 20, 200, 200}});
  const auto arrives_at = [&](Point tip) {
    return follower.step_until([&] { return follower.cursor().position == tip - Point{12, 23}; });
  };
  ASSERT_TRUE(arrives_at({50, 60}));
  EXPECT_EQ(follower.cursor().shape->pixels, std::vector<std::uint32_t>(64, 0xffff8000));
  client_.move_mouse({70, 90});
  EXPECT_TRUE(arrives_at({70, 90}));
  client_.warp_pointer({30, 40});
  EXPECT_TRUE(arrives_at({30, 40}));
  client_.set_cursor(client_.root(), 16, 0x0000ff);
  EXPECT_TRUE(follower.step_until([&] { return follower.cursor().shape->size == Size{16, 16}; }));
  EXPECT_TRUE(same_pixels(follower.picture(), picture_.view().crop({10, 20, 200, 200})));

  // This window keeps the events of a warp to itself.
  client_.display().add_events(client_.open_window(rect_of(kSize), ""), XCB_EVENT_MASK_POINTER_MOTION);
  ASSERT_TRUE(follower.settles());
  client_.warp_pointer({100, 110});
  EXPECT_TRUE(arrives_at({100, 110}));
  client_.move_mouse({300, 5});
  EXPECT_TRUE(follower.step_until([&] { return !follower.cursor().shape; }));
}

TEST_F(X11Screen, AStillScreenCostsTwoQuestionsASecondOfRealTime) {
  const auto sleeps = [] {
    rusage usage{};
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
  };
  Follower follower(*backend_, {});
  ASSERT_TRUE(follower.reaches(picture_.view()) && follower.settles());
  const long before = sleeps();
  EXPECT_FALSE(follower.step(1100ms));
  EXPECT_LE(sleeps() - before, 12);
}

TEST_F(X11Screen, AStopEndsTheWaitForAFrozenServer) {
  Follower follower(*backend_, {});
  ASSERT_TRUE(follower.settles());
  xcb_grab_server(client_.get());
  client_.fill(client_.root(), std::array{xcb_rectangle_t{0, 0, 50, 50}}, 0);
  const std::jthread stopper([&] {
    std::this_thread::sleep_for(100ms);
    follower.stop().request_stop();
  });
  EXPECT_FALSE(follower.source().next(kNever));
}

TEST(X11Server, CaptureOutlivesIt) {
  Xvfb server({200, 100});
  const ScopedVariable display("DISPLAY", server.display());
  const Capture capture({.backend = "x11", .cursor = CursorMode::kHidden});
  FrameReader reader(capture);
  std::optional<Frame> frame;
  const auto shows = [&](const Image& picture) {
    X11Client client(server.display());
    client.show(client.root(), picture.view(), rect_of(picture.size()));
    return wait_until([&] {
      if (auto next = reader.next(10ms)) frame = std::move(next);
      return frame && same_pixels(view_of(*frame), picture.view());
    });
  };

  const Image before = noise_image({200, 100}, 1);
  ASSERT_TRUE(shows(before));
  server.stop();
  ASSERT_TRUE(wait_until([&] { return capture.status().state == Status::State::kPaused; }));
  EXPECT_TRUE(same_pixels(view_of(*frame), before.view())) << "a frame must outlive its server";
  server.start({131, 257});
  EXPECT_TRUE(shows(noise_image({131, 257}, 2)));
}

// Without XFIXES, Xvfb 21.1 aborts when any client leaves, so it cannot go through the conformance checks.
TEST(X11Server, WithoutXfixesTheScreenIsPolled) {
  Xvfb server({200, 100}, 24, {"-extension", "XFIXES"});
  const X11Client client(server.display());
  const auto backend = x11_backend_for(server.display());
  Follower follower(*backend, {});
  EXPECT_THAT(follower.source().info().wait_method, HasSubstr("polling"));
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    const Image picture = noise_image({200, 100}, seed);
    client.show(client.root(), picture.view(), rect_of(picture.size()));
    EXPECT_TRUE(follower.reaches(picture.view()));
  }
  server.stop();
}

// The server lists MIT-SHM, but a relay passes no files: over TCP as with `ssh -X`, or between containers.
TEST(X11Server, BehindARelayPixelsComeThroughTheSocket) {
  const Xvfb server({200, 100});
  const X11Client client(server.display());
  const Image picture = noise_image({200, 100}, 1);
  client.show(client.root(), picture.view(), rect_of(picture.size()));
  const std::string socket = "ABSTRACT-CONNECT:/tmp/.X11-unix/X" + server.display().substr(1);
  const std::string local = std::to_string(std::stoi(server.display().substr(1)) + 30000);

  for (const bool tcp : {true, false}) {
    const Process relay({"socat", "-d", "-d",
                         tcp ? "TCP4-LISTEN:0,bind=127.0.0.1" : "ABSTRACT-LISTEN:/tmp/.X11-unix/X" + local,
                         socket});
    ASSERT_TRUE(wait_until([&] { return relay.err().find("listening on") != std::string::npos; }));
    const auto port = [&] { return std::stoi(relay.err().substr(relay.err().rfind(':') + 1)); };
    const auto backend = x11_backend_for(tcp ? fmt::format("127.0.0.1:{}", port() - 6000) : ":" + local);
    Follower follower(*backend, {});
    EXPECT_TRUE(follower.reaches(picture.view()));
    EXPECT_THAT(follower.source().info().wait_method, HasSubstr("plain images"));
  }
}

TEST(X11Server, WhatCannotBeCapturedIsUnavailableWithAReason) {
  const auto reason = [](const std::string& display) -> std::string {
    try {
      x11_backend_for(display)->open({});
    } catch (const SourceFailure& failure) {
      if (failure.kind() == Kind::kUnavailable) return failure.what();
    }
    return "";
  };
  Xvfb server({64, 64}, 8);
  EXPECT_THAT(reason(server.display()), HasSubstr("colour map"));
  EXPECT_THAT(reason(""), HasSubstr("DISPLAY is not set"));
  EXPECT_THAT(reason("nonsense"), HasSubstr("cannot open the X display 'nonsense'"));
}

}  // namespace
}  // namespace framewire::test
