// Real windows: through the real GDI, and through the simulated Windows.Graphics.Capture.

#include <algorithm>
#include <thread>

#include "image/cursor.hpp"
#include "platform/platform.hpp"
#include "platform/windows/common/pointer.hpp"
#include "platform/windows/fixture.hpp"
#include "platform/windows/test_window.hpp"

namespace framewire::test {
namespace {

class WindowRig : public Rig {
 public:
  explicit WindowRig(Backend& backend, sim::Machine* machine = nullptr)
      : backend_(backend), machine_(machine) {
    other.show(solid_image(other.size(), kForeignColour).view());
  }

  Backend& backend() override { return backend_; }
  CaptureOptions options() const override { return {.window = "rig \u00fc", .cursor = CursorMode::kHidden}; }
  Size size() const override { return window->size(); }
  void show(ImageView picture, const Region& changed) override {
    machine_ ? machine_->show_window(window->handle(), picture, changed) : window->show(picture);
  }
  // Larger, smaller, larger.
  bool resize() override {
    window->resize(size().width == 230 ? Size{100, 80} : Size{230, size().height + 51});
    return true;
  }

  Obstacle overlap(Overlap how) override {
    if (machine_) return "the simulation composes no windows";
    const Size before = size();
    other.move(TestWindow::kCorner + Point{how == Overlap::kGrowsOverIt ? before.width : 20, 10});
    if (how != Overlap::kCoveredByIt) window->move(TestWindow::kCorner);
    if (how == Overlap::kGrowsOverIt) window->resize({before.width + 40, before.height});
    if (how == Overlap::kShapedAboveIt) SetWindowRgn(window->handle(), CreateRectRgn(0, 0, 40, 40), TRUE);
    return std::nullopt;
  }
  void separate() override {
    SetWindowRgn(window->handle(), nullptr, TRUE);
    other.move(kApart);
  }
  // Harder than another program's: the other window is of the same process, as in a browser.
  Obstacle replace_window() override {
    window.reset();
    SetWindowTextW(other.handle(), kTitle);
    return std::nullopt;
  }

  Image show_noise(std::uint32_t seed) {
    Image picture = noise_image(size(), seed);
    show(picture.view(), rect_of(size()));
    return picture;
  }

  static constexpr const wchar_t* kTitle = L"The rig \u00fc window";
  static constexpr Point kApart{1100, 800};

  TestWindow other{L"Not shared", kApart};
  std::optional<TestWindow> window{kTitle};

 private:
  Backend& backend_;
  sim::Machine* machine_;
};

void check_a_windows_life(WindowRig& rig) {
  Image picture = rig.show_noise(1);
  Follower follower(rig.backend(), rig.options());
  ASSERT_TRUE(follower.reaches(picture.view()));

  ShowWindow(rig.window->handle(), SW_HIDE);
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kTargetHidden);
  SetWindowTextW(rig.window->handle(), L"Renamed");
  ShowWindow(rig.window->handle(), SW_SHOWNA);
  ASSERT_TRUE(follower.reaches(rig.show_noise(2).view()));

  rig.window.emplace(L"The rig \u00fc window, in full screen");
  ASSERT_TRUE(follower.reaches(rig.show_noise(3).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  rig.window.emplace(L"The rig \u00fc window, after a gap");
  ASSERT_TRUE(follower.reaches(rig.show_noise(4).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  EXPECT_TRUE(wait_until([&] { return follower.failure().value().code() == ErrorCode::kShareEnded; }));
}

TEST(Gdi, ConformsOnAWindowThatPrintsOrDoesNot) {
  for (const bool prints : {true, false}) {
    const auto gdi = backend_named("gdi");
    WindowRig rig(*gdi);
    rig.window->prints = prints;
    check_conformance(rig);
  }
}

TEST(Gdi, ConformsOnASimulatedMonitor) {
  SimulatedDesktop desktop("gdi");
  check_conformance(desktop);
}

TEST(Gdi, FollowsAWindowsLife) {
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  check_a_windows_life(rig);
}

TEST(Gdi, TakesOnlyAPromptReplacementWhileNobodyWatches) {
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  const auto is_shown = [&](const Image& picture) {
    return Follower(*gdi, rig.options()).reaches(picture.view());
  };
  ASSERT_TRUE(is_shown(rig.show_noise(1)));
  rig.window.emplace(WindowRig::kTitle);
  std::this_thread::sleep_for(3s);
  ASSERT_TRUE(is_shown(rig.show_noise(2)));

  rig.window.reset();
  std::this_thread::sleep_for(3s);
  rig.window.emplace(WindowRig::kTitle);
  EXPECT_TRUE(fails_with(Kind::kEnded, "closed", [&] { gdi->open({rig.options()}); }));
}

TEST(Gdi, TakesNoOldWindowThatWasHidden) {
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  ShowWindow(rig.other.handle(), SW_HIDE);
  ASSERT_TRUE(Follower(*gdi, rig.options()).reaches(rig.show_noise(1).view()));
  rig.replace_window();
  ShowWindow(rig.other.handle(), SW_SHOWNA);
  EXPECT_TRUE(fails_with(Kind::kPaused, "closed", [&] { gdi->open({rig.options()}); }));
}

TEST(Gdi, TakesNoWindowThatGetsTheTitleLater) {
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  ASSERT_TRUE(Follower(*gdi, rig.options()).reaches(rig.show_noise(1).view()));
  rig.window.emplace(L"Private");
  std::this_thread::sleep_for(3500ms);
  SetWindowTextW(rig.window->handle(), WindowRig::kTitle);
  EXPECT_TRUE(fails_with(Kind::kEnded, "closed", [&] { gdi->open({rig.options()}); }));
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
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  const Image picture = rig.show_noise(1);
  Follower follower(*gdi, rig.options());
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
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  const Image picture = rig.show_noise(1);
  rig.window->stall();
  EXPECT_TRUE(Follower(*gdi, rig.options()).reaches(picture.view()));
  EXPECT_TRUE(rig.window->resume());
}

TEST(Gdi, SeesTheRealScreenAndPointer) {
  const auto gdi = backend_named("gdi");
  WindowRig rig(*gdi);
  Follower follower(*gdi,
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

TEST(WgcWindow, Conforms) {
  for (const bool redraws : {true, false}) {
    SimulatedDesktop desktop("wgc", {{kSmallScreen}}, {.redraws_new_pool = redraws});
    WindowRig rig(desktop.backend(), &desktop.machine);
    check_conformance(rig);
    EXPECT_GT(desktop.machine.calls("Recreate"), 0);
  }
}

TEST(WgcWindow, FollowsAWindowsLife) {
  SimulatedDesktop desktop("wgc");
  WindowRig rig(desktop.backend(), &desktop.machine);
  check_a_windows_life(rig);
}

TEST(WgcWindow, LetsNoPopupsInAndPausesOnTheLockScreen) {
  SimulatedDesktop desktop("wgc");
  WindowRig rig(desktop.backend(), &desktop.machine);
  const Image picture = rig.show_noise(1);
  Follower follower(desktop.backend(), rig.options());
  ASSERT_TRUE(follower.reaches(picture.view()));
  EXPECT_FALSE(desktop.machine.shows_secondary_windows) << "those may be any program's";
  desktop.machine.set_lock(sim::Lock::kClock);
  EXPECT_EQ(follower.failure().value().code(), ErrorCode::kScreenLocked);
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

TEST(WgcWindow, IsTheFirstChoiceAndDxgiIsNone) {
  std::vector<std::string> names;
  for (const auto& backend : choose_backends({.window = "any"})) names.push_back(backend->traits().name);
  EXPECT_THAT(names, testing::ElementsAre("wgc", "gdi"));
  EXPECT_TRUE(
      fails_with(Kind::kNoTarget, "backend wgc", [] { backend_named("dxgi")->open({{.window = "any"}}); }));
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
