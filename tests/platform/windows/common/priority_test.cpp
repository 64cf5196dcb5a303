// What a capture asks of Windows while someone watches.

#include "platform/windows/watcher.hpp"

namespace framewire::test {
namespace {

class WhileWatched : public testing::TestWithParam<const char*> {};

INSTANTIATE_TEST_SUITE_P(Priority, WhileWatched, testing::Values("dxgi", "wgc", "gdi"),
                         [](const auto& each) { return each.param; });

sim::Requests requests_of(const SimulatedDesktop& desktop) {
  const auto lock = desktop.machine.lock();
  return desktop.machine.requests;
}

TEST_P(WhileWatched, TheDisplayIsWokenAndKeptOnAlsoThroughAPause) {
  SimulatedDesktop desktop(GetParam(), {{kSmallScreen}}, {.display_asleep = true});
  const Capture capture(desktop.options());
  {
    const FrameListener reader(capture, [](const Frame&) {});
    desktop.machine.set_lock(sim::Lock::kClock);
    ASSERT_TRUE(wait_until([&] { return capture.status().state == State::kPaused; }));
    EXPECT_TRUE(sim::has_power_request());
    EXPECT_GT(desktop.machine.calls("keep the display on"), 0);
    EXPECT_GT(desktop.machine.calls("keep the system on"), 0);
  }
  EXPECT_TRUE(wait_until([] { return !sim::has_power_request(); }));
}

TEST_P(WhileWatched, OnlyTheThreadIsChangedUnlessTheProcessMayBe) {
  SimulatedDesktop desktop(GetParam());
  Watcher watcher(desktop);
  ASSERT_TRUE(watcher.sees_a_change());
  EXPECT_EQ(requests_of(desktop), sim::Requests{.capture_threads = 1});
}

TEST_P(WhileWatched, TheProcessIsPrioritisedUntilNobodyWatches) {
  // The backends share the code that asks, so one of them stands for an older Windows.
  const bool windows_11 = GetParam() != std::string_view("dxgi");
  SimulatedDesktop desktop(GetParam(), {{kSmallScreen}}, {.windows_11 = windows_11});
  desktop.capture_options.prioritise_process = true;
  const Capture capture(desktop.options());
  {
    const FrameListener reader(capture, [](const Frame&) {});
    const sim::Requests expected{.capture_threads = 1,
                                 .gpu_class = desktop.options().backend == "gdi" ? 2 : 4,
                                 .unthrottled = windows_11 ? 5UL : 1UL,
                                 .fine_ticks = 1};
    EXPECT_TRUE(wait_until([&] { return requests_of(desktop) == expected; }));
  }
  EXPECT_TRUE(wait_until([&] { return requests_of(desktop) == sim::Requests{}; }));
}

TEST(Priority, OneCaptureThatEndsTakesNothingFromAnother) {
  SimulatedDesktop desktop("wgc");
  desktop.capture_options.prioritise_process = true;
  Watcher staying(desktop);
  ASSERT_TRUE(staying.sees_a_change());
  const sim::Requests before = requests_of(desktop);
  ASSERT_TRUE(Watcher(desktop).sees_a_change());
  EXPECT_EQ(requests_of(desktop), before);
}

TEST(Priority, CaptureWorksForAUserWhoIsRefusedIt) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}}, {.administrator = false});
  desktop.capture_options.prioritise_process = true;
  EXPECT_TRUE(Watcher(desktop).sees_a_change());
}

TEST(Priority, SeveralMonitorsAreNotAskedOnTheCoarseTick) {
  SimulatedDesktop desktop("dxgi", {{kSmallScreen}, {{200, 0, 80, 120}}});
  desktop.capture_options.monitor = "all";
  desktop.capture_options.prioritise_process = true;
  Watcher watcher(desktop);
  ASSERT_TRUE(wait_until([&] { return desktop.machine.calls("AcquireNextFrame") > 30; }));
  EXPECT_EQ(desktop.machine.calls("a wait on the coarse tick"), 0);
}

}  // namespace
}  // namespace framewire::test
