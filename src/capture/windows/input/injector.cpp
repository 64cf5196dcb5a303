#include "capture/windows/input/injector.hpp"

#include <algorithm>

#include "capture/windows/desktop.hpp"
#include "capture/windows/failure.hpp"
#include "capture/windows/input/keyboard.hpp"
#include "capture/windows/input_desktop.hpp"
#include "capture/windows/top_level.hpp"

namespace framewire::win32 {
namespace {

// Windows drops input for a program with higher rights, and does not say so.
void send_all(std::vector<INPUT> inputs) {
  const auto count = static_cast<UINT>(inputs.size());
  if (count > 0 && SendInput(count, inputs.data(), sizeof(INPUT)) != count)
    throw last_failure_of("SendInput");
}

void send_mouse(DWORD flags, int data = 0, Point place = {}) {
  send_all({{.type = INPUT_MOUSE,
             .mi = {.dx = place.x, .dy = place.y, .mouseData = static_cast<DWORD>(data), .dwFlags = flags}}});
}

// The middle of the pixel, in 65536ths of the desktop.
int normalised(int position, int origin_metric, int side_metric) {
  const std::int64_t offset = position - GetSystemMetrics(origin_metric);
  return static_cast<int>((2 * offset + 1) * 32768 / std::max(GetSystemMetrics(side_metric), 1));
}

bool is_part_of(HWND top_level, HWND window) {
  return top_level == window || (top_level && std::ranges::count(popups_of(window), top_level) > 0);
}

class SendInputInjector final : public Injector {
 public:
  SendInputInjector() {
    attach_input_desktop();
    // A UAC prompt may have kept the previous injector from releasing them.
    send_all(Keyboard::release_modifiers());
  }

  void move_pointer(Point to) override {
    send_mouse(MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE | MOUSEEVENTF_VIRTUALDESK, 0,
               {normalised(to.x, SM_XVIRTUALSCREEN, SM_CXVIRTUALSCREEN),
                normalised(to.y, SM_YVIRTUALSCREEN, SM_CYVIRTUALSCREEN)});
  }

  void set_button(MouseButton button, bool down) override {
    if (down) refuse_lock_screen();
    const bool is_swapped = GetSystemMetrics(SM_SWAPBUTTON) != 0;
    if (button == MouseButton::kMiddle) {
      send_mouse(down ? MOUSEEVENTF_MIDDLEDOWN : MOUSEEVENTF_MIDDLEUP);
    } else if (button == MouseButton::kBack || button == MouseButton::kForward) {
      send_mouse(down ? MOUSEEVENTF_XDOWN : MOUSEEVENTF_XUP,
                 button == MouseButton::kBack ? XBUTTON1 : XBUTTON2);
    } else if ((button == MouseButton::kLeft) != is_swapped) {
      send_mouse(down ? MOUSEEVENTF_LEFTDOWN : MOUSEEVENTF_LEFTUP);
    } else {
      send_mouse(down ? MOUSEEVENTF_RIGHTDOWN : MOUSEEVENTF_RIGHTUP);
    }
  }

  void scroll(Point notches) override {
    if (notches.y != 0) send_mouse(MOUSEEVENTF_WHEEL, -notches.y * WHEEL_DELTA);
    if (notches.x != 0) send_mouse(MOUSEEVENTF_HWHEEL, notches.x * WHEEL_DELTA);
  }

  void set_key(Key key, bool down) override {
    if (down) refuse_lock_screen();
    send_all(down ? keyboard_.press(key) : keyboard_.release(key));
  }

  std::optional<Point> corner_of(std::uint64_t window) override {
    return IsWindow(handle_of(window)) ? std::optional(window_area(handle_of(window)).origin())
                                       : std::nullopt;
  }

  bool would_get_click(std::uint64_t window, Point at) override {
    // Windows would take the pointer to the nearest monitor, where another window may be.
    const POINT point{at.x, at.y};
    return MonitorFromPoint(point, MONITOR_DEFAULTTONULL) &&
           is_part_of(GetAncestor(WindowFromPoint(point), GA_ROOT), handle_of(window));
  }

  bool has_focus(std::uint64_t window) override {
    return is_part_of(GetForegroundWindow(), handle_of(window));
  }

 private:
  // Capture takes up to half a second to notice it.
  static void refuse_lock_screen() { attach_input_desktop(); }

  PhysicalPixels physical_;
  Keyboard keyboard_;
};

}  // namespace

std::unique_ptr<Injector> make_injector(const std::stop_token& /*stop*/) {
  return std::make_unique<SendInputInjector>();
}

}  // namespace framewire::win32
