// The ways in which Windows.Graphics.Capture is known to stop or to hang.

#include <algorithm>

#include "platform/windows/fixture.hpp"

namespace framewire::test {
namespace {

TEST(Wgc, HearsThatWindowsHasSeveredItsItem) {
  SimulatedDesktop desktop("wgc");
  Follower follower = desktop.follow();
  desktop.machine.lose_access();
  EXPECT_TRUE(fails_with(Kind::kLost, "was closed", [&] { next_grab(follower.source()); }));
}

TEST(Wgc, LeavesHungCallsBehindButNotWithoutEnd) {
  SimulatedDesktop desktop("wgc");
  auto source = desktop.open();
  desktop.machine.hang("Close");
  source = nullptr;
  EXPECT_EQ(desktop.machine.calls("a hung Close"), 1);

  desktop.machine.hang("StartCapture");
  EXPECT_TRUE(fails_with(Kind::kLost, "did not answer", [&] { desktop.open(); }));
  EXPECT_TRUE(fails_with(Kind::kUnavailable, "stopped answering", [&] { desktop.open(); }));
  EXPECT_EQ(desktop.machine.calls("a hung StartCapture"), 1);

  for (const char* call : {"Close", "StartCapture"}) desktop.machine.hang(call, false);
  ASSERT_TRUE(wait_until([] { return std::ranges::count(sim::Fake::census(), "dispatcher queue") == 0; }));
  EXPECT_TRUE(wait_until([&] { return !fails_with(Kind::kUnavailable, "", [&] { desktop.follow(); }); }));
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
