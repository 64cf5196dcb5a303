// The ways in which Windows.Graphics.Capture is known to stop or to hang.

#include <algorithm>

#include "platform/windows/fixture.hpp"
#include "platform/windows/wgc/wgc.hpp"

namespace framewire::test {
namespace {

TEST(Wgc, HearsThatWindowsHasSeveredItsItem) {
  SimulatedDesktop desktop("wgc");
  Follower follower = desktop.follow();
  desktop.machine.lose_access();
  EXPECT_TRUE(fails_with(Kind::kLost, "was closed", [&] { next_grab(follower.source()); }));
}

// On a busy machine a call that is only slow times out too, so this counts the calls that really hang.
TEST(Wgc, LeavesHungCallsBehindButNotWithoutEnd) {
  for (const std::string call : {"Close", "StartCapture"}) {
    SCOPED_TRACE(call);
    SimulatedDesktop desktop("wgc");
    const auto backend = win32::make_wgc_backend({std::make_shared<win32::TargetMemory>()}, false, 200ms);
    const auto open_and_close = [&] { backend->open({desktop.options()}); };
    const auto is_refused = [&] {
      return fails_with(Kind::kUnavailable, "stopped answering", open_and_close);
    };
    const auto hung_calls = [&] { return desktop.machine.calls("a hung " + call); };

    desktop.machine.hang(call);
    if (call == "StartCapture") {
      EXPECT_TRUE(fails_with(Kind::kLost, "did not answer", open_and_close));
    }
    EXPECT_TRUE(wait_until([&] { return is_refused() && hung_calls() >= 2; }));
    EXPECT_EQ(hung_calls(), 2);

    desktop.machine.hang(call, false);
    ASSERT_TRUE(wait_until([] { return std::ranges::count(sim::Fake::census(), "dispatcher queue") == 0; }));
    EXPECT_TRUE(wait_until([&] { return !is_refused(); }));
  }
}

TEST(Wgc, ClosesNoFrameWhileItHoldsUpOtherHandlers) {
  SimulatedDesktop desktop("wgc");
  Follower follower = desktop.follow();
  desktop.machine.change([](sim::Machine& machine) { machine.quirks.handlers_overlap = true; });
  // The second frame replaces the first in the inbox.
  for (int change = 0; change < 2; ++change) {
    const int asked = desktop.machine.calls("TryGetNextFrame");
    desktop.paint_somewhere();
    ASSERT_TRUE(wait_until([&] { return desktop.machine.calls("TryGetNextFrame") >= asked + 2; }));
  }
  EXPECT_TRUE(follower.reaches(desktop.picture.view()));
}

}  // namespace
}  // namespace framewire::test
