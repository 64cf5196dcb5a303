// What both GPU backends share: the ring, the shaders and several monitors.

#include <thread>

#include "image/scale.hpp"
#include "platform/windows/d3d/damage_repair.hpp"
#include "platform/windows/fixture.hpp"

namespace framewire::test {
namespace {

class GpuBackend : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Both, GpuBackend, testing::Values("dxgi", "wgc"),
                         [](const auto& each) { return each.param; });

Image scaled_on_cpu(ImageView picture, Size size) {
  Image result(size);
  Scaler(picture.size, size).scale(picture, result.view(), rect_of(size));
  return result;
}

// The grab that has the desktop's newest change. A repair of the picture before it may come first.
Grab grab_of_newest_change(Source& source, const SimulatedDesktop& desktop) {
  if (Grab grab = next_grab(source); same_pixels(grab.pixels, desktop.picture.view())) return grab;
  return next_grab(source);
}

TEST_P(GpuBackend, Conforms) {
  SimulatedDesktop desktop(GetParam());
  check_conformance(desktop);
}

TEST_P(GpuBackend, ConformsOnAnOlderWindows) {
  SimulatedDesktop desktop(GetParam(), {{kSmallScreen}},
                           {.has_24h2 = false, .has_duplicate1 = false, .metadata = false});
  desktop.rig_traits.precise_damage = false;
  check_conformance(desktop);
}

TEST_P(GpuBackend, ConformsInHdr) {
  SimulatedDesktop desktop(GetParam(), {{.area = kSmallScreen, .sdr_white_level = 2500}});
  desktop.rig_traits.tolerance = 1;
  check_conformance(desktop);
}

TEST_P(GpuBackend, FollowsTheSdrBrightness) {
  SimulatedDesktop desktop(GetParam(), {{.area = kSmallScreen, .sdr_white_level = 2500}});
  desktop.rig_traits.tolerance = 1;
  Follower follower = desktop.follow();
  desktop.machine.change([](sim::Machine& machine) { machine.monitors[0].sdr_white_level = 1250; });
  EXPECT_TRUE(fails_with(Kind::kLost, "brightness", [&] { next_grab(follower.source()); }));
}

TEST_P(GpuBackend, RowPaddingNeverShows) {
  for (const auto& [width, pitch] : {std::pair{1366, 5504}, std::pair{3440, 13824}}) {
    SimulatedDesktop desktop(GetParam(), {{{0, 0, width, 40}}});
    const Grab grab = next_grab(*desktop.open());
    EXPECT_EQ(grab.pixels.stride_bytes(), pitch);
    EXPECT_TRUE(same_pixels(grab.pixels, desktop.picture.view()));
  }
}

TEST_P(GpuBackend, ScalesOnTheGpuAsTheCpuDoes) {
  SimulatedDesktop desktop(GetParam(), {{.area = {0, 0, 301, 203}, .rotation = Rotation::k90}});
  for (const Size size : {Size{150, 101}, Size{100, 203}, Size{19, 13}, Size{300, 202}, Size{421, 333}}) {
    desktop.capture_options.size = size;
    Follower follower(desktop.backend(), desktop.options());
    for (int round = 0; round < 4; ++round) {
      ASSERT_TRUE(follower.reaches(scaled_on_cpu(desktop.picture.view(), size).view(), 1)) << size;
      desktop.paint_somewhere();
    }
    EXPECT_EQ(desktop.machine.last_readback, size);
  }
}

TEST_P(GpuBackend, ReadsBackOnlyWhatIsStaleIntoTexturesThatItKeeps) {
  SimulatedDesktop desktop(GetParam());
  const auto source = desktop.open();
  Grab newest = next_grab(*source);
  const TimePoint start = Clock::now();
  for (int frame = 0; frame < 50; ++frame) {
    desktop.paint({frame, 5, 10, 10});
    newest = next_grab(*source);
    ASSERT_TRUE(newest.buffer);
    // A repair may come before the change.
    if (!same_pixels(newest.pixels, desktop.picture.view())) newest = next_grab(*source);
    ASSERT_TRUE(same_pixels(newest.pixels, desktop.picture.view()));
  }
  EXPECT_EQ(desktop.machine.calls("CreateStaging"), 2);
  const std::int64_t whole_pictures = 1 + (Clock::now() - start) / win32::kRepairDelay;
  EXPECT_LE(desktop.machine.pixels_read_back, 2 * whole_pictures * area(kSmallScreen) + 50 * 11 * 10);
}

TEST_P(GpuBackend, RepairsAChangeThatWindowsLeftOutOfItsList) {
  // Both backends use the same repair, so each takes one of the two cases.
  const bool goes_still = GetParam() == std::string_view("dxgi");
  SimulatedDesktop desktop(GetParam(), {{.area = kSmallScreen, .rotation = Rotation::k90}});
  Follower follower = desktop.follow();
  const Rect unlisted{100, 50, 30, 30};
  fill_pixels(desktop.picture.view().crop(unlisted), 0x123456);
  desktop.paint({0, 0, 5, 5});
  EXPECT_TRUE(follower.step_until([&] {
    if (!goes_still) desktop.paint({0, 0, 5, 5});
    return same_pixels(follower.picture().crop(unlisted), desktop.picture.view().crop(unlisted));
  }));
  if (!goes_still) return;
  // A second repair would come before this change, whose own repair is due only after the delay.
  follower.take_damage();
  const TimePoint repair_due = Clock::now() + win32::kRepairDelay;
  desktop.paint({0, 0, 5, 5});
  ASSERT_TRUE(follower.reaches(desktop.picture.view()));
  EXPECT_TRUE(follower.take_damage().area() < area(kSmallScreen) || Clock::now() >= repair_due)
      << "a still screen was repaired twice";
}

TEST_P(GpuBackend, ReadersThatHoldEveryFrameStallNothing) {
  SimulatedDesktop desktop(GetParam());
  auto source = desktop.open();
  std::vector<std::pair<Grab, Image>> held;
  for (int frame = 0; frame < 20; ++frame) {
    const Grab grab = grab_of_newest_change(*source, desktop);
    ASSERT_TRUE(same_pixels(grab.pixels, desktop.picture.view()));
    if (grab.buffer) held.emplace_back(grab, copy_of(grab.pixels));
    desktop.paint_somewhere();
  }
  EXPECT_EQ(held.size(), 5);
  EXPECT_EQ(desktop.machine.calls("CreateStaging"), 6);

  // They outlast the device and the source, and a reader's thread lets go of them.
  desktop.machine.remove_devices(DXGI_ERROR_DEVICE_RESET);
  EXPECT_TRUE(fails_with(Kind::kLost, "DXGI_ERROR_DEVICE_RESET", [&] {
    for (;;) next_grab(*source);
  }));
  source = nullptr;
  for (const auto& [grab, pixels] : held) EXPECT_TRUE(same_pixels(grab.pixels, pixels.view()));
  std::jthread([&] { held.clear(); }).join();
  desktop.follow();
}

TEST_P(GpuBackend, TheLastChangeArrivesAfterTheRingWasFull) {
  SimulatedDesktop desktop(GetParam());
  Follower follower = desktop.follow();
  const int stagings_before = desktop.machine.calls("CreateStaging");
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.copies_stall = true; });
  EXPECT_TRUE(follower.step_until([&] {
    desktop.paint_somewhere();
    return desktop.machine.calls("CreateStaging") > stagings_before + 1;
  })) << "copies did not overlap";
  for (int change = 0; change < 8; ++change) {
    desktop.paint({change * 20, 0, 10, 10});
    EXPECT_FALSE(follower.step(30ms));
  }
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.copies_stall = false; });
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

TEST_P(GpuBackend, EveryWaitMethodDeliversAndNoneSpins) {
  for (const std::string method : {"fence", "EnqueueSetEvent", "timed poll"}) {
    SimulatedDesktop desktop(GetParam());
    sim::Machine& machine = desktop.machine;
    if (method != "fence") machine.fail("CreateFence", E_NOINTERFACE, machine.kForever);
    if (method == "timed poll") machine.fail("EnqueueSetEvent", E_NOTIMPL, machine.kForever);
    Follower follower = desktop.follow();
    EXPECT_THAT(follower.source().info().wait_method, testing::EndsWith(method));

    machine.fail("Map", DXGI_ERROR_WAS_STILL_DRAWING, 3);
    desktop.paint_somewhere();
    EXPECT_TRUE(follower.reaches(desktop.picture.view()));

    const auto calls = [&] { return machine.calls("Map") + machine.calls("AcquireNextFrame"); };
    int before = calls();
    // A repair is the only picture that can come.
    if (follower.step(200ms)) {
      before = calls();
      EXPECT_FALSE(follower.step(200ms));
    }
    EXPECT_LT(calls() - before, 10) << "on a still screen";
    machine.change([](sim::Machine& state) { state.quirks.copies_stall = true; });
    desktop.paint_somewhere();
    before = calls();
    EXPECT_FALSE(follower.step(200ms));
    EXPECT_LT(calls() - before, 200) << "behind a slow GPU";
  }
}

std::vector<sim::Monitor> three_monitors(int middle_adapter) {
  return {{.area = {-100, -30, 100, 160}, .rotation = Rotation::k270},
          {.area = {0, 0, 200, 120}, .adapter = middle_adapter},
          {.area = {200, 20, 90, 70}, .sdr_white_level = 2000}};
}

TEST_P(GpuBackend, JoinsMonitorsOnOneAdapterOrSeveral) {
  for (const int middle_adapter : {0, 1}) {
    SimulatedDesktop desktop(GetParam(), three_monitors(middle_adapter));
    desktop.capture_options.monitor = "all";
    desktop.rig_traits.tolerance = 1;
    Follower follower = desktop.follow();
    for (const Rect rect :
         {Rect{90, 60, 220, 30}, Rect{0, 0, 9, 9}, Rect{380, 110, 10, 10}, Rect{150, 40, 5, 5}}) {
      desktop.paint(rect);
      ASSERT_TRUE(follower.reaches(desktop.picture.view(), 1)) << rect;
    }
    EXPECT_EQ(desktop.machine.calls("D3D11CreateDevice"), 1 + middle_adapter);
  }
}

TEST_P(GpuBackend, NumbersMonitorsAsGdiDoes) {
  SimulatedDesktop desktop(GetParam(), three_monitors(1));
  for (const std::string name : {GetParam(), "gdi"}) {
    std::vector<std::string> names;
    for (const MonitorInfo& monitor : backend_named(name)->monitors()) names.push_back(monitor.name);
    EXPECT_THAT(names, testing::ElementsAre("DISPLAY2", "DISPLAY1", "DISPLAY3"));
  }
}

TEST_P(GpuBackend, FindsTheMonitorOnAnySecondAdapter) {
  SimulatedDesktop desktop(GetParam(), {{.area = kSmallScreen, .adapter = 1}});
  desktop.follow();
}

TEST_P(GpuBackend, SeesPhysicalPixelsAndLeavesTheCallersDpiAlone) {
  SimulatedDesktop desktop(GetParam(), {{.area = {0, 0, 256, 160}, .dpi_percent = 150}});
  const DPI_AWARENESS_CONTEXT usual = SetThreadDpiAwarenessContext(DPI_AWARENESS_CONTEXT_UNAWARE);
  EXPECT_EQ(desktop.backend().monitors().at(0).area, (Rect{0, 0, 256, 160}));
  desktop.follow();
  EXPECT_EQ(GetAwarenessFromDpiAwarenessContext(SetThreadDpiAwarenessContext(usual)), DPI_AWARENESS_UNAWARE);
}

TEST(Wgc, HidesTheBorderAndLeavesThePointerToWindowsOnlyIfItIsPainted) {
  SimulatedDesktop desktop("wgc");
  desktop.follow();
  EXPECT_FALSE(desktop.machine.border_shown);
  EXPECT_EQ(desktop.machine.calls("DisableCursor"), 1);
  desktop.capture_options.cursor = CursorMode::kPainted;
  desktop.follow();
  EXPECT_EQ(desktop.machine.calls("EnableCursor"), 1);
}

// The simulation throttles by refreshes, not by the clock, so a capped session never gets the next picture.
TEST(Wgc, GetsEveryRefreshAt144Hz) {
  for (const bool has_24h2 : {true, false}) {
    SimulatedDesktop desktop("wgc", {{kSmallScreen}}, {.has_24h2 = has_24h2});
    Follower follower = desktop.follow();
    for (int refresh = 0; refresh < 20; ++refresh) {
      desktop.paint_somewhere();
      ASSERT_TRUE(follower.reaches(desktop.picture.view()));
    }
  }
}

TEST(Wgc, LosesNothingWhileNobodyAsksForFrames) {
  SimulatedDesktop desktop("wgc");
  Follower follower = desktop.follow();
  for (int change = 0; change < 10; ++change) {
    const int taken = desktop.machine.calls("TryGetNextFrame");
    desktop.paint({change * 15, 0, 10, 10});
    ASSERT_TRUE(wait_until([&] { return desktop.machine.calls("TryGetNextFrame") > taken; }));
  }
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

}  // namespace
}  // namespace framewire::test
