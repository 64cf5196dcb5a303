// Faults, as a reader of the public Capture sees them. The reader stays connected throughout.

#include <algorithm>

#include "capture/backend_choice.hpp"
#include "capture/supervisor.hpp"
#include "feed/hub.hpp"
#include "image/cursor.hpp"
#include "platform/platform.hpp"
#include "platform/windows/watcher.hpp"
#include "support/wide.hpp"

namespace framewire::test {
namespace {

constexpr int kForever = sim::Machine::kForever;

TEST(Recovery, GdiStandsInForAFirstFrameThatNeverComes) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}}, {.first_frame = false});
  Watcher watcher(desktop);
  EXPECT_TRUE(watcher.sees(desktop.picture.view()));
  EXPECT_TRUE(watcher.sees_a_change());
  // The source's own picture, and the stand-in's if a loaded machine is late with that.
  EXPECT_THAT(desktop.machine.calls("BitBlt"), testing::AnyOf(1, 2));
  EXPECT_EQ(desktop.machine.calls("DuplicateOutput"), 1);
}

TEST(Recovery, ALateReaderGetsTheStillPicture) {
  SimulatedDesktop desktop("dxgi");
  desktop.machine.fail("Map", DXGI_ERROR_WAS_STILL_DRAWING, 3);
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees(desktop.picture.view()));
  ASSERT_TRUE(wait_until([&] { return desktop.machine.calls("AcquireNextFrame") > 8; }));
  EXPECT_TRUE(same_pixels(view_of(FrameReader(watcher.capture).next(0ms).value()), desktop.picture.view()));
  EXPECT_EQ(desktop.machine.calls("DuplicateOutput"), 1);
}

TEST(Recovery, AnyCallCanFailInAnyWay) {
  const std::vector<const char*> dxgi{"AcquireNextFrame", "ReleaseFrame", "DuplicateOutput"};
  const std::vector<const char*> wgc{"TryGetNextFrame", "CreateItem", "CreateFreeThreaded", "StartCapture"};
  const std::vector<HRESULT> results{DXGI_ERROR_ACCESS_LOST, DXGI_ERROR_INVALID_CALL, E_OUTOFMEMORY,
                                     HRESULT(WAIT_ABANDONED)};
  for (auto [backend, calls] : {std::pair{"dxgi", dxgi}, std::pair{"wgc", wgc}}) {
    calls.insert(calls.end(), {"Map", "CreateStaging", "CreateTexture2D"});
    SimulatedDesktop desktop(backend);
    Watcher watcher(desktop);
    std::size_t turn = 0;
    for (const char* call : calls) {
      // The calls take the results in turn, so that one result for each call covers all results.
      for (std::size_t count = runs_wide() ? results.size() : 1; count > 0; --count) {
        const HRESULT result = results[turn++ % results.size()];
        const int before = desktop.machine.calls(call);
        desktop.machine.change([&](sim::Machine& machine) {
          machine.fail(call, result, 2);
          machine.lose_access();
        });
        ASSERT_TRUE(wait_until([&] { return desktop.machine.calls(call) > before + 2; })) << call;
        ASSERT_TRUE(watcher.sees_a_change()) << backend << ' ' << call << ' ' << result;
      }
    }
  }
}

TEST(Recovery, AGameChangesTheModeWithACopyInFlight) {
  SimulatedDesktop desktop("dxgi");
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  const int maps = desktop.machine.calls("Map");
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.copies_stall = true; });
  desktop.paint_somewhere();
  ASSERT_TRUE(wait_until([&] { return desktop.machine.calls("Map") > maps; }));
  desktop.machine.change([&](sim::Machine& machine) {
    machine.fail("DuplicateOutput", DXGI_ERROR_UNSUPPORTED, 2);
    machine.quirks.copies_stall = false;
    desktop.plug({{{0, 0, 128, 72}}});
  });
  EXPECT_TRUE(watcher.sees(desktop.picture.view()));
  EXPECT_TRUE(watcher.sees_a_change());
  EXPECT_THAT(watcher.sizes, testing::ElementsAre(kSmallScreen.size(), Size{128, 72}));
}

class EveryBackend : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Recovery, EveryBackend, testing::Values("dxgi", "wgc", "gdi"),
                         [](const auto& each) { return each.param; });

TEST_P(EveryBackend, PausesWhileTheUsersScreenIsCovered) {
  SimulatedDesktop desktop(GetParam());
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  using enum sim::Lock;
  for (const auto& [lock, reason] : {std::pair{kClock, "locked"},
                                     {kSecureDesktop, "locked"},
                                     {kUacPrompt, "UAC"},
                                     {kDisconnected, "disconnected"}}) {
    desktop.machine.set_lock(lock);
    ASSERT_TRUE(watcher.reaches(State::kPaused, GetParam(), reason));
    EXPECT_EQ(watcher.capture.status().code, ErrorCode::kScreenLocked);
    desktop.machine.set_lock(kNone);
    ASSERT_TRUE(watcher.sees_a_change());
    ASSERT_TRUE(watcher.reaches(State::kRunning, GetParam()));
  }
}

// At their hardest: the monitors are alike, and one that is left alone takes the other's name and place.
class TwoMonitors : public SimulatedDesktop {
 public:
  using SimulatedDesktop::SimulatedDesktop;

  Size size() const override { return kSmallScreen.size(); }

  void show(ImageView pixels, const Region& changed) override {
    copy_pixels(pixels, picture.view().crop(shared_area_));
    machine.show(picture.view(), changed.translated(shared_area_.origin()));
  }

  Obstacle arrange_monitors(Monitors layout) override {
    const Rect second = translated(kSmallScreen, {kSmallScreen.width, 0});
    shared_area_ = layout == Monitors::kSharedFirst ? kSmallScreen : second;
    std::vector<sim::Monitor> monitors{
        {.area = kSmallScreen, .hardware = layout == Monitors::kSharedFirst ? 1 : 2}};
    if (layout != Monitors::kOtherAlone)
      monitors.push_back({.area = second, .hardware = 3 - monitors[0].hardware});
    picture = solid_image({int(monitors.size()) * kSmallScreen.width, kSmallScreen.height}, kForeignColour);
    if (layout != Monitors::kOtherAlone) fill_pixels(picture.view().crop(shared_area_), 0);
    machine.change([&](sim::Machine& state) {
      state.plug(monitors, picture.view());
      state.show(picture.view(), picture.view().bounds());
    });
    return std::nullopt;
  }

 private:
  Rect shared_area_ = kSmallScreen;
};

TEST_P(EveryBackend, ShowsNoOtherMonitor) {
  TwoMonitors desktop(GetParam());
  check_only_the_target_is_shown(desktop);
}

TEST_P(EveryBackend, FollowsANewRefreshRate) {
  SimulatedDesktop desktop(GetParam(), {{.area = kSmallScreen, .refresh_millihertz = 60'000}});
  Watcher watcher(desktop);
  ASSERT_EQ(hub_of(watcher.capture)->fps(), 60);
  desktop.machine.change([](sim::Machine& machine) { machine.monitors[0].refresh_millihertz = 144'000; });
  EXPECT_TRUE(wait_until([&] { return hub_of(watcher.capture)->fps() == 144; }));
}

TEST_P(EveryBackend, StaysWithItsMonitorThroughHotPlugs) {
  const sim::Monitor primary{.area = kSmallScreen, .number = 1};
  const sim::Monitor wanted{.area = {200, 0, 90, 70}, .number = 2};
  const sim::Monitor newcomer{.area = {-80, 0, 80, 64}, .number = 3};
  SimulatedDesktop desktop(GetParam(), {primary, wanted});
  desktop.capture_options.monitor = "2";
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees(desktop.machine.pixels_of(wanted.area)));
  desktop.plug({primary, newcomer});
  EXPECT_TRUE(watcher.reaches(State::kPaused, GetParam(), "DISPLAY2"));
  desktop.plug({primary, newcomer, wanted});
  EXPECT_TRUE(watcher.sees(desktop.machine.pixels_of(wanted.area)));

  // A remote desktop brings monitors of its own.
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.remote_session = true; });
  desktop.plug({{.area = kSmallScreen, .number = 17}, {.area = {200, 0, 70, 90}, .number = 18}});
  EXPECT_TRUE(watcher.sees(desktop.machine.pixels_of({200, 0, 70, 90})));
}

TEST_P(EveryBackend, SharesItsMonitorWithTheStandIn) {
  const sim::Monitor primary{.area = kSmallScreen, .number = 1};
  const sim::Monitor wanted{.area = {200, 0, 90, 70}, .number = 2};
  SimulatedDesktop desktop(GetParam(), {primary, wanted});
  desktop.capture_options.monitor = "2";
  const BackendChoice choice = choose_with_stand_in(native_platform(), desktop.options());
  choice.candidates.front()->open({desktop.options()});
  desktop.plug({primary, {.area = {-80, 0, 80, 64}, .number = 3}, wanted});
  const auto source = choice.stand_in->open({desktop.options()});
  EXPECT_TRUE(same_pixels(next_grab(*source).pixels, desktop.machine.pixels_of(wanted.area)));
}

TEST_P(EveryBackend, TellsEachMonitorsRateAsExactlyAsWindowsDoes) {
  for (const bool exact : {true, false}) {
    SimulatedDesktop desktop(GetParam(),
                             {{.area = kSmallScreen, .refresh_millihertz = 59'940}, {{200, 0, 90, 70}}},
                             {.display_paths = exact});
    EXPECT_DOUBLE_EQ(desktop.open()->info().refresh_hz, exact ? 59.94 : 59);
    EXPECT_DOUBLE_EQ(desktop.backend().monitors().at(1).refresh_hz, 144);
  }
}

TEST(Recovery, ASlowChangeOfModeIsNoReasonToFallBack) {
  SimulatedDesktop desktop("auto");
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  desktop.machine.change([&](sim::Machine& machine) {
    machine.fail("DuplicateOutput", DXGI_ERROR_MODE_CHANGE_IN_PROGRESS, Supervisor::kMaxTries + 2);
    desktop.plug({{{0, 0, 128, 72}}});
  });
  EXPECT_TRUE(watcher.sees_a_change());
  EXPECT_EQ(desktop.machine.calls("StartCapture"), 0);
}

TEST(Recovery, WgcThatIsDeniedOnAnUnlockedScreenLeadsToGdi) {
  SimulatedDesktop desktop("auto");
  desktop.machine.fail("DuplicateOutput", E_NOTIMPL, kForever);
  desktop.machine.fail("CreateItem", E_ACCESSDENIED, kForever);
  Watcher watcher(desktop);
  EXPECT_TRUE(watcher.reaches(State::kRunning, "gdi", "may not use wgc"));
  EXPECT_TRUE(watcher.sees_a_change());
}

TEST(Recovery, LocalSystemFollowsToTheLockScreenAndBack) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}}, {.local_system = true});
  Watcher watcher(desktop);
  for (int turn = 0; turn < 6; ++turn) {
    desktop.machine.set_lock(turn % 2 == 0 ? sim::Lock::kSecureDesktop : sim::Lock::kNone);
    ASSERT_TRUE(watcher.sees_a_change());
  }
  EXPECT_LE(desktop.machine.desktop_handles, 1);
}

TEST(Recovery, ADisconnectedSessionIsAPauseAndNoReasonToFallBack) {
  SimulatedDesktop desktop("auto");
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  desktop.machine.fail("DuplicateOutput", DXGI_ERROR_SESSION_DISCONNECTED, kForever);
  desktop.machine.lose_access();
  EXPECT_TRUE(watcher.reaches(State::kPaused, "dxgi", "DXGI_ERROR_SESSION_DISCONNECTED"));
  desktop.machine.fail("DuplicateOutput", E_ACCESSDENIED, 2);
  EXPECT_TRUE(watcher.sees_a_change());
  EXPECT_EQ(desktop.machine.calls("StartCapture"), 0);
}

TEST(Recovery, AServiceIsToldThatItHasNoScreen) {
  SimulatedDesktop desktop("auto");
  desktop.machine.fail("OpenInputDesktop", HRESULT_FROM_WIN32(ERROR_INVALID_FUNCTION), kForever);
  EXPECT_THAT([&] { Capture capture(desktop.options()); },
              testing::ThrowsMessage<Error>(HasSubstr("has no screen")));
}

TEST(Recovery, FallsBackStepByStepAndComesBack) {
  SimulatedDesktop desktop("auto");
  desktop.machine.fail("DuplicateOutput", DXGI_ERROR_UNSUPPORTED, kForever);
  Watcher watcher(desktop);
  EXPECT_TRUE(watcher.reaches(State::kRunning, "wgc", "two GPUs"));
  EXPECT_TRUE(watcher.sees_a_change());

  desktop.machine.fail("DuplicateOutput", DXGI_ERROR_NOT_CURRENTLY_AVAILABLE, kForever);
  desktop.machine.fail("CreateItem", E_FAIL, kForever);
  desktop.machine.lose_access();
  EXPECT_TRUE(watcher.reaches(State::kRunning, "gdi", "CreateForMonitor gave E_FAIL"));
  EXPECT_TRUE(watcher.sees_a_change());

  desktop.machine.fail("DuplicateOutput", S_OK);
  EXPECT_TRUE(watcher.reaches(State::kRunning, "dxgi"));
  EXPECT_TRUE(watcher.sees_a_change());
}

TEST(Recovery, ADuplicationThatStallsInARemoteSessionIsLeft) {
  SimulatedDesktop desktop("auto", {{kSmallScreen}}, {.remote_session = true});
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.duplication_stalls = true; });
  EXPECT_TRUE(wait_until([&] {
    desktop.paint_somewhere();
    return watcher.capture.status().backend == "wgc";
  }));
  EXPECT_THAT(watcher.capture.status().reason, HasSubstr("remote desktop"));
  EXPECT_TRUE(watcher.sees_a_change());
}

TEST(Recovery, FramesOutliveTheirDeviceAndTheirCapture) {
  SimulatedDesktop desktop("dxgi");
  std::vector<std::pair<Frame, Image>> held;
  {
    Watcher watcher(desktop);
    for (const HRESULT reason :
         {DXGI_ERROR_DEVICE_REMOVED, DXGI_ERROR_DEVICE_HUNG, DXGI_ERROR_DEVICE_RESET}) {
      desktop.machine.fail("D3D11CreateDevice", E_OUTOFMEMORY);
      desktop.machine.remove_devices(reason);
      ASSERT_TRUE(watcher.sees_a_change());
      held.emplace_back(*watcher.frame, copy_of(desktop.picture.view()));
    }
  }
  for (const auto& [frame, pixels] : held) EXPECT_TRUE(same_pixels(view_of(frame), pixels.view()));
}

TEST(Recovery, AnInvertingPointerShowsOnAnyColourAndLeavesNoTrail) {
  SimulatedDesktop desktop("dxgi");
  desktop.capture_options.cursor = CursorMode::kPainted;
  Watcher watcher(desktop);
  const sim::PointerShape inverting{{DXGI_OUTDUPL_POINTER_SHAPE_TYPE_MONOCHROME, 32, 64, 4},
                                    std::vector<std::uint8_t>(256, 0xff)};
  for (const Point corner : {Point{50, 50}, Point{60, 55}, Point{-5, -5}, Point{190, 110}}) {
    desktop.machine.move_pointer(corner, inverting);
    Image expected = copy_of(desktop.picture.view());
    for_each_piece(intersection(rect_at(corner, {32, 32}), kSmallScreen), {1, 1},
                   [&](Rect pixel) { *expected.view().at(pixel.origin()) ^= kColourMask; });
    ASSERT_TRUE(watcher.sees(expected.view())) << corner;
  }
}

// Handle values are dense, so the count of valid small ones is the count of all.
int open_handles() {
  int count = 0;
  for (std::uintptr_t value = 4; value < 4 * 2048; value += 4) {
    DWORD flags = 0;
    count += GetHandleInformation(reinterpret_cast<HANDLE>(value), &flags);
  }
  return count;
}

TEST(Recovery, NothingLeaksOverManyRecoveries) {
  // Even the lower count exceeds the limits below, so one handle or object that each recovery leaks is found.
  const int rounds = runs_wide() ? 1000 : 60;
  for (const char* backend : {"dxgi", "wgc"}) {
    SimulatedDesktop desktop(backend, {{{0, 0, 64, 64}}});
    desktop.capture_options.max_fps = 1000;
    Watcher watcher(desktop);
    ASSERT_TRUE(watcher.sees_a_change());
    const int handles = open_handles();
    for (int round = 0; round < rounds; ++round) {
      desktop.machine.change([&](sim::Machine& machine) {
        round % 50 == 25 ? machine.remove_devices(DXGI_ERROR_DEVICE_RESET) : machine.lose_access();
      });
      // Enough of them that the next reopening is not held back.
      for (int grab = 0; grab < Supervisor::kSteadyGrabs; ++grab)
        ASSERT_TRUE(watcher.sees_a_change()) << round;
    }
    // A source has about 25 objects once its compute shaders are ready, which takes a varying time.
    EXPECT_LT(sim::Fake::census().size(), 40) << testing::PrintToString(sim::Fake::census());
    EXPECT_TRUE(wait_until([] { return std::ranges::count(sim::Fake::census(), "device") == 1; }));
    EXPECT_LT(open_handles(), handles + 30) << backend;
    EXPECT_LE(desktop.machine.desktop_handles, 1);
  }
}

}  // namespace
}  // namespace framewire::test
