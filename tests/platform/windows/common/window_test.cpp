// What the backends share: following a window, listing windows, and reading the pointer.

#include <algorithm>

#include "platform/windows/common/pointer.hpp"
#include "platform/windows/window_rig.hpp"

namespace framewire::test {
namespace {

TEST(WindowTracking, TakesOnlyAPromptReplacementWhileNobodyWatches) {
  WindowRig rig;
  const auto is_shown = [&](const Image& picture) {
    return Follower(rig.backend(), rig.options()).reaches(picture.view());
  };
  ASSERT_TRUE(is_shown(rig.show_noise(1)));
  rig.window.emplace(WindowRig::kTitle);
  rig.let_time_pass();
  ASSERT_TRUE(is_shown(rig.show_noise(2)));

  rig.window.reset();
  rig.let_time_pass();
  rig.window.emplace(WindowRig::kTitle);
  EXPECT_TRUE(fails_with(Kind::kEnded, "closed", [&] { rig.backend().open({rig.options()}); }));
}

TEST(WindowTracking, TakesNoOldWindowThatWasHidden) {
  WindowRig rig;
  ShowWindow(rig.other.handle(), SW_HIDE);
  ASSERT_TRUE(Follower(rig.backend(), rig.options()).reaches(rig.show_noise(1).view()));
  rig.window.reset();
  SetWindowTextW(rig.other.handle(), WindowRig::kTitle);
  ShowWindow(rig.other.handle(), SW_SHOWNA);
  EXPECT_TRUE(fails_with(Kind::kPaused, "closed", [&] { rig.backend().open({rig.options()}); }));
}

TEST(WindowTracking, TakesNoWindowThatGetsTheTitleLater) {
  WindowRig rig;
  ASSERT_TRUE(Follower(rig.backend(), rig.options()).reaches(rig.show_noise(1).view()));
  rig.window.emplace(L"Private");
  rig.let_time_pass();
  SetWindowTextW(rig.window->handle(), WindowRig::kTitle);
  EXPECT_TRUE(fails_with(Kind::kEnded, "closed", [&] { rig.backend().open({rig.options()}); }));
}

TEST(SystemPointer, ComesAndGoes) {
  SimulatedDesktop desktop("gdi");
  win32::SystemPointer pointer;
  const auto shape_with = [&](DWORD flags, HCURSOR cursor) {
    desktop.machine.user32_pointer = {sizeof(CURSORINFO), flags, cursor, {50, 50}};
    return pointer.read({}).shape;
  };
  const std::vector<BYTE> bits(128, 0x3f);
  const HCURSOR own = CreateCursor(nullptr, 3, 4, 32, 32, bits.data(), bits.data());
  const auto first = shape_with(CURSOR_SHOWING, own);
  ASSERT_TRUE(first);
  EXPECT_FALSE(shape_with(0, own)) << "hidden";
  EXPECT_FALSE(shape_with(CURSOR_SUPPRESSED, own)) << "while a finger or a pen is used";
  EXPECT_FALSE(shape_with(CURSOR_SHOWING, nullptr)) << "set to nothing";
  EXPECT_EQ(shape_with(CURSOR_SHOWING, own), first);

  DestroyCursor(own);
  ASSERT_TRUE(wait_until([&] { return shape_with(CURSOR_SHOWING, own) != first; }));
  const auto stand_in = shape_with(CURSOR_SHOWING, own);
  ASSERT_TRUE(stand_in) << "destroyed while it is shown";
  EXPECT_EQ(shape_with(CURSOR_SHOWING, LoadCursorW(nullptr, IDC_ARROW)), stand_in);
}

TEST(WindowList, LeavesOutWindowsTooSmallToSee) {
  TestWindow window(L"listed while it has a size");
  for (const int side_px : {0, 1, 40}) {
    window.resize({side_px, side_px});
    EXPECT_EQ(std::ranges::count(win32::list_windows(), "listed while it has a size", &WindowInfo::title),
              side_px > 1 ? 1 : 0);
  }
}

}  // namespace
}  // namespace framewire::test
