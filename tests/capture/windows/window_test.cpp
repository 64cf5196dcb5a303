// Real windows: through the real GDI, and through the simulated Windows.Graphics.Capture.

#include <future>
#include <thread>

#include "capture/windows/desktop.hpp"
#include "capture/windows/fixture.hpp"
#include "image/cursor.hpp"

namespace framewire::test {
namespace {

// A borderless window with a thread of its own, which shows a picture.
class TestWindow {
 public:
  static constexpr Point kCorner{1500, 800};  // clear of other tests' windows

  explicit TestWindow(const std::wstring& title) {
    std::promise<void> made;
    thread_ = std::jthread([&] {
      handle_ = CreateWindowExW(WS_EX_TOPMOST, L"STATIC", title.c_str(), WS_POPUP | WS_VISIBLE, kCorner.x,
                                kCorner.y, 160, 100, nullptr, nullptr, nullptr, nullptr);
      SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
      SetWindowLongPtrW(handle_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(receive));
      made.set_value();
      for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    });
    made.get_future().wait();
  }
  ~TestWindow() { SendMessageW(handle_, WM_CLOSE, 0, 0); }

  HWND handle() const { return handle_; }
  Size size() const { return win32::window_area(handle_).size(); }
  void resize(Size size) {
    SetWindowPos(handle_, nullptr, 0, 0, size.width, size.height, SWP_NOMOVE | SWP_NOZORDER);
  }
  void show(ImageView picture) { SendMessageW(handle_, WM_APP, 0, reinterpret_cast<LPARAM>(&picture)); }

  // If false, PrintWindow succeeds and draws nothing, as it does for some real programs.
  std::atomic<bool> prints{true};

  // Its thread answers nothing until resume(), which tells whether that lasted.
  void stall() {
    PostMessageW(handle_, kStall, 0, 0);
    EXPECT_TRUE(wait_until([this] { return stalled_.load(); }));
  }
  bool resume() { return stalled_.exchange(false); }

 private:
  static constexpr UINT kStall = WM_APP + 1;

  static LRESULT CALLBACK receive(HWND window, UINT message, WPARAM word, LPARAM pointer) {
    auto& self = *reinterpret_cast<TestWindow*>(GetWindowLongPtrW(window, GWLP_USERDATA));
    if (message == WM_APP) {
      self.picture_ = copy_of(*reinterpret_cast<ImageView*>(pointer));
      RedrawWindow(window, nullptr, nullptr, RDW_INVALIDATE | RDW_UPDATENOW);
    } else if (message == kStall) {
      self.stalled_ = true;
      wait_until([&] { return !self.stalled_; });
      self.stalled_ = false;
    } else if (message == WM_PAINT) {
      PAINTSTRUCT paint{};
      self.draw(BeginPaint(window, &paint));
      EndPaint(window, &paint);
    } else if (message == WM_PRINT) {
      if (self.prints) self.draw(reinterpret_cast<HDC>(word));
    } else if (message == WM_DESTROY) {
      PostQuitMessage(0);
    } else if (message != WM_ERASEBKGND) {
      return DefWindowProcW(window, message, word, pointer);
    }
    return 0;
  }

  void draw(HDC context) const {
    const ImageView pixels = picture_.view();
    const auto [width, height] = pixels.size;
    const BITMAPINFO format{{sizeof(BITMAPINFOHEADER), LONG(pixels.stride_px), -height, 1, 32, BI_RGB}};
    SetDIBitsToDevice(context, 0, 0, width, height, 0, 0, 0, height, pixels.data, &format, DIB_RGB_COLORS);
  }

  Image picture_ = solid_image({1, 1}, 0);
  std::atomic<bool> stalled_{false};
  HWND handle_ = nullptr;
  std::jthread thread_;
};

class WindowRig : public Rig {
 public:
  explicit WindowRig(Backend& backend, sim::Machine* machine = nullptr)
      : backend_(backend), machine_(machine) {}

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

  Image show_noise(std::uint32_t seed) {
    Image picture = noise_image(size(), seed);
    show(picture.view(), rect_of(size()));
    return picture;
  }

  std::optional<TestWindow> window{L"The rig \u00fc window"};

 private:
  Backend& backend_;
  sim::Machine* machine_;
};

void check_a_windows_life(WindowRig& rig) {
  Image picture = rig.show_noise(1);
  Follower follower(rig.backend(), rig.options());
  ASSERT_TRUE(follower.reaches(picture.view()));

  ShowWindow(rig.window->handle(), SW_HIDE);
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  SetWindowTextW(rig.window->handle(), L"Renamed");
  ShowWindow(rig.window->handle(), SW_SHOW);
  ASSERT_TRUE(follower.reaches(rig.show_noise(2).view()));

  rig.window.emplace(L"The rig \u00fc window, in full screen");
  ASSERT_TRUE(follower.reaches(rig.show_noise(3).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  rig.window.emplace(L"The rig \u00fc window, after a gap");
  ASSERT_TRUE(follower.reaches(rig.show_noise(4).view()));

  rig.window.reset();
  EXPECT_EQ(follower.failure().value().kind(), Kind::kPaused);
  EXPECT_TRUE(wait_until([&] { return follower.failure().value().kind() == Kind::kEnded; }));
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

TEST(WgcWindow, IsTheFirstChoiceAndDxgiIsNone) {
  std::vector<std::string> names;
  for (const auto& backend : choose_backends({.window = "any"})) names.push_back(backend->traits().name);
  EXPECT_THAT(names, testing::ElementsAre("wgc", "gdi"));
  EXPECT_TRUE(
      fails_with(Kind::kNoTarget, "backend wgc", [] { backend_named("dxgi")->open({{.window = "any"}}); }));
}

}  // namespace
}  // namespace framewire::test
