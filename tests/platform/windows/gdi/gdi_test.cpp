// Real windows and the real screen, through GDI.

#include "image/cursor.hpp"
#include "platform/windows/window_rig.hpp"

namespace framewire::test {
namespace {

TEST(Gdi, ConformsOnAWindowThatPrintsOrDoesNot) {
  for (const bool prints : {true, false}) {
    WindowRig rig;
    rig.window->prints = prints;
    check_conformance(rig);
  }
}

TEST(Gdi, ConformsOnASimulatedMonitor) {
  SimulatedDesktop desktop("gdi");
  check_conformance(desktop);
}

TEST(Gdi, FollowsAWindowsLife) {
  WindowRig rig;
  check_a_windows_life(rig);
}

TEST(Gdi, LeavesOutPopupsThatTheUserSeesThrough) {
  TestWindow window(L"Owner");
  const HWND popup = window.open_popup(rect_at(TestWindow::kCorner, {30, 30}));
  SetWindowLongW(popup, GWL_EXSTYLE, GetWindowLongW(popup, GWL_EXSTYLE) | WS_EX_LAYERED);
  const auto is_drawn_with = [&](BYTE alpha, DWORD flags) {
    SetLayeredWindowAttributes(popup, RGB(255, 255, 255), alpha, flags);
    return !win32::popups_of(window.handle()).empty();
  };
  EXPECT_TRUE(is_drawn_with(240, LWA_ALPHA));
  EXPECT_FALSE(is_drawn_with(0, LWA_ALPHA));
  EXPECT_FALSE(is_drawn_with(255, LWA_COLORKEY));
}

TEST(Gdi, ShowsTheWindowsOwnPopupsAndNoOthers) {
  WindowRig rig;
  const Image picture = rig.show_noise(1);
  Follower follower(rig.backend(), rig.options());
  rig.other.open_popup(rect_at(TestWindow::kCorner, {30, 30}));
  const Rect menu{120, 70, 90, 90};
  const HWND popup = rig.window->open_popup(translated(menu, TestWindow::kCorner));
  Image with_menu = copy_of(picture.view());
  fill_pixels(with_menu.view().crop(intersection(menu, picture.view().bounds())), kColourMask);
  EXPECT_TRUE(follower.reaches(with_menu.view()));
  ShowWindow(popup, SW_HIDE);
  EXPECT_TRUE(follower.reaches(picture.view()));
}

TEST(Gdi, DoesNotWaitForAWindowThatHasJustStalled) {
  WindowRig rig;
  const Image picture = rig.show_noise(1);
  rig.window->stall();
  EXPECT_TRUE(Follower(rig.backend(), rig.options()).reaches(picture.view()));
  EXPECT_TRUE(rig.window->resume());
}

TEST(Gdi, SeesTheRealScreenAndPointer) {
  WindowRig rig;
  Follower follower(rig.backend(),
                    {.region = rect_at(TestWindow::kCorner, rig.size()), .cursor = CursorMode::kSeparate});
  for (const std::uint32_t seed : {1, 2}) EXPECT_TRUE(follower.reaches(rig.show_noise(seed).view()));

  // Its first four columns are black, white, clear and inverting.
  const std::vector<BYTE> keeps(128, 0x3f);
  const std::vector<BYTE> flips(128, 0x50);
  const HCURSOR cursor = CreateCursor(nullptr, 3, 4, 32, 32, keeps.data(), flips.data());
  SetForegroundWindow(rig.window->handle());  // Wine tells only of that window's pointer
  SetClassLongPtrW(rig.window->handle(), GCLP_HCURSOR, reinterpret_cast<LONG_PTR>(cursor));
  ASSERT_TRUE(follower.step_until([&] {
    SetCursorPos(TestWindow::kCorner.x + 50, TestWindow::kCorner.y + 60);
    return follower.cursor().position == Point{47, 56};
  }));
  Image grey = solid_image({4, 1}, 0x404040);
  paint_cursor({follower.cursor().shape}, grey.view());
  std::vector<Pixel> expected{0, 0xffffff, 0x404040, 0xbfbfbf};
  EXPECT_TRUE(same_pixels(grey.view(), {expected.data(), 4, {4, 1}}));
}

}  // namespace
}  // namespace framewire::test
