// Real windows, through the simulated Windows.Graphics.Capture.

#include "platform/platform.hpp"
#include "platform/windows/window_rig.hpp"

namespace framewire::test {
namespace {

TEST(WgcWindow, Conforms) {
  for (const bool redraws : {true, false}) {
    SimulatedDesktop desktop("wgc", {{kSmallScreen}}, {.redraws_new_pool = redraws});
    WindowRig rig(&desktop.machine);
    check_conformance(rig);
    EXPECT_GT(desktop.machine.calls("Recreate"), 0);
  }
}

TEST(WgcWindow, FollowsAWindowsLife) {
  SimulatedDesktop desktop("wgc");
  WindowRig rig(&desktop.machine);
  check_a_windows_life(rig);
}

TEST(WgcWindow, LetsNoPopupsInAndPausesOnTheLockScreen) {
  SimulatedDesktop desktop("wgc");
  WindowRig rig(&desktop.machine);
  const Image picture = rig.show_noise(1);
  Follower follower(rig.backend(), rig.options());
  ASSERT_TRUE(follower.reaches(picture.view()));
  EXPECT_FALSE(desktop.machine.shows_secondary_windows) << "those may be any program's";
  desktop.machine.set_lock(sim::Lock::kClock);
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kScreenLocked);
}

TEST(WgcWindow, IsTheFirstChoiceAndDxgiIsNone) {
  std::vector<std::string> names;
  for (const auto& backend : choose_backends({.window = "any"})) names.push_back(backend->traits().name);
  EXPECT_THAT(names, testing::ElementsAre("wgc", "gdi"));
  EXPECT_TRUE(
      fails_with(Kind::kNoTarget, "backend wgc", [] { backend_named("dxgi")->open({{.window = "any"}}); }));
}

}  // namespace
}  // namespace framewire::test
