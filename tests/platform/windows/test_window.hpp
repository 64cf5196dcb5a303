#pragma once

#include <atomic>
#include <future>
#include <thread>

#include "platform/windows/common/top_level.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {

// A borderless window with a thread of its own, which shows a picture. It is never activated: with no window
// manager, Wine takes two seconds to hide a window that has been.
class TestWindow {
 public:
  static constexpr Point kCorner{1500, 800};  // clear of other tests' windows

  explicit TestWindow(const std::wstring& title, Point corner = kCorner) {
    std::promise<void> made;
    thread_ = std::jthread([&] {
      handle_ = CreateWindowExW(WS_EX_TOPMOST, L"STATIC", title.c_str(), WS_POPUP, corner.x, corner.y, 160,
                                100, nullptr, nullptr, nullptr, nullptr);
      SetWindowLongPtrW(handle_, GWLP_USERDATA, reinterpret_cast<LONG_PTR>(this));
      SetWindowLongPtrW(handle_, GWLP_WNDPROC, reinterpret_cast<LONG_PTR>(receive));
      ShowWindow(handle_, SW_SHOWNA);
      made.set_value();
      for (MSG message; GetMessageW(&message, nullptr, 0, 0) > 0;) DispatchMessageW(&message);
    });
    made.get_future().wait();
  }
  ~TestWindow() { SendMessageW(handle_, WM_CLOSE, 0, 0); }

  HWND handle() const { return handle_; }
  Size size() const { return win32::window_area(handle_).size(); }
  void resize(Size size) {
    SetWindowPos(handle_, nullptr, 0, 0, size.width, size.height, SWP_NOMOVE | SWP_NOZORDER | SWP_NOACTIVATE);
  }
  // Also puts it above all others.
  void move(Point corner) {
    SetWindowPos(handle_, HWND_TOPMOST, corner.x, corner.y, 0, 0, SWP_NOSIZE | SWP_NOACTIVATE);
  }
  // A popup of its own thread that is all white, as a menu is. It goes with its owner.
  HWND open_popup(Rect area) {
    const auto popup =
        reinterpret_cast<HWND>(SendMessageW(handle_, kOpenPopup, 0, reinterpret_cast<LPARAM>(&area)));
    ShowWindow(popup, SW_SHOWNA);
    return popup;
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
  static constexpr UINT kOpenPopup = WM_APP + 2;

  static LRESULT CALLBACK receive(HWND window, UINT message, WPARAM word, LPARAM pointer) {
    auto& self = *reinterpret_cast<TestWindow*>(GetWindowLongPtrW(window, GWLP_USERDATA));
    if (message == WM_APP) {
      self.picture_ = copy_of(*reinterpret_cast<ImageView*>(pointer));
      RedrawWindow(window, nullptr, nullptr, RDW_INVALIDATE | RDW_UPDATENOW);
    } else if (message == kOpenPopup) {
      const Rect area = *reinterpret_cast<Rect*>(pointer);
      const WNDCLASSW kind{.lpfnWndProc = DefWindowProcW,
                           .hbrBackground = static_cast<HBRUSH>(GetStockObject(WHITE_BRUSH)),
                           .lpszClassName = L"white"};
      RegisterClassW(&kind);
      return reinterpret_cast<LRESULT>(CreateWindowExW(WS_EX_TOOLWINDOW | WS_EX_TOPMOST, L"white", L"",
                                                       WS_POPUP, area.x, area.y, area.width, area.height,
                                                       window, nullptr, nullptr, nullptr));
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

}  // namespace framewire::test
