#include "platform/windows/common/top_level.hpp"

#include <dwmapi.h>

#include <algorithm>

#include "image/geometry.hpp"
#include "os/windows/wide.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"

namespace framewire::win32 {
namespace {

// The uppermost window comes first.
std::vector<HWND> top_level_windows() {
  std::vector<HWND> windows;
  const auto add = [](HWND window, LPARAM list) noexcept -> BOOL {
    reinterpret_cast<std::vector<HWND>*>(list)->push_back(window);
    return TRUE;
  };
  EnumWindows(add, reinterpret_cast<LPARAM>(&windows));
  return windows;
}

std::vector<HWND> windows_above(HWND window) {
  std::vector<HWND> above = top_level_windows();
  above.erase(std::ranges::find(above, window), above.end());
  return above;
}

// Suspended apps and the windows of other virtual desktops count as visible, but are cloaked.
bool is_cloaked(HWND window) {
  DWORD cloaked = 0;
  DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloaked, sizeof cloaked);
  return cloaked != 0;
}

bool is_in_task_bar(HWND window) {
  return IsWindowVisible(window) && !is_cloaked(window) && window != GetShellWindow() &&
         (GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) == 0;
}

bool is_or_is_owned_by(HWND window, HWND owner) {
  while (window && window != owner) window = GetWindow(window, GW_OWNER);
  return window != nullptr;
}

// Some menus and tooltips have no owner. Such a popup belongs to the window that is active in its thread.
bool belongs_to(HWND popup, HWND window) {
  const DWORD thread = GetWindowThreadProcessId(window, nullptr);
  if (GetWindowThreadProcessId(popup, nullptr) != thread) return false;
  if (GetWindow(popup, GW_OWNER)) return is_or_is_owned_by(popup, window);
  GUITHREADINFO state{.cbSize = sizeof state};
  return !is_in_task_bar(popup) && GetGUIThreadInfo(thread, &state) &&
         is_or_is_owned_by(state.hwndActive, window);
}

// A menu's shadow or an overlay has invisible pixels, which GDI would draw although the user cannot see them.
bool has_invisible_pixels(HWND window) {
  if ((GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_LAYERED) == 0) return false;
  BYTE alpha = 0;
  DWORD flags = 0;
  const bool has_alpha_in_each_pixel = !GetLayeredWindowAttributes(window, nullptr, &alpha, &flags);
  return has_alpha_in_each_pixel || (flags & LWA_COLORKEY) != 0 || ((flags & LWA_ALPHA) != 0 && alpha == 0);
}

}  // namespace

std::vector<WindowInfo> list_windows() {
  const PhysicalPixels physical;
  std::vector<WindowInfo> windows;
  for (const HWND handle : top_level_windows()) {
    // GetWindowText is avoided, because it waits for the window's thread if the window is in this process.
    wchar_t title[512] = {};
    if (!is_in_task_bar(handle) || InternalGetWindowText(handle, title, std::size(title)) == 0) continue;
    const Rect place = window_area(handle);
    // Some programs keep a window of one pixel or none, with a title, to take their messages.
    if (area(place) <= 1 && !IsIconic(handle)) continue;
    windows.push_back({reinterpret_cast<std::uintptr_t>(handle), narrowed(title), place});
  }
  return windows;
}

DWORD process_of(HWND window) {
  DWORD process = 0;
  GetWindowThreadProcessId(window, &process);
  return process;
}

std::vector<HWND> windows_of(DWORD process) {
  std::vector<HWND> windows = top_level_windows();
  std::erase_if(windows, [&](HWND window) { return process_of(window) != process; });
  return windows;
}

Rect outer_area(HWND window) {
  RECT area{};
  GetWindowRect(window, &area);
  return to_rect(area);
}

Rect window_area(HWND window) {
  RECT area{};
  const bool known = DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, &area, sizeof area) == S_OK;
  return known ? to_rect(area) : outer_area(window);
}

void check_window(HWND window) {
  // The kind is kLost and not kEnded, because the program may have made another window in its place.
  if (!IsWindow(window)) throw SourceFailure(Kind::kLost, "the window was closed");
  if (IsIconic(window) || !IsWindowVisible(window) || window_area(window).empty()) {
    throw SourceFailure(Kind::kPaused, ErrorCode::kTargetHidden,
                        "the window is minimised or hidden; restore it to resume");
  }
}

std::vector<HWND> ordinary_windows_above(HWND window) {
  std::vector<HWND> above = windows_above(window);
  std::erase_if(above, [](HWND other) { return !is_in_task_bar(other) || has_invisible_pixels(other); });
  return above;
}

std::vector<HWND> popups_of(HWND window) {
  std::vector<HWND> above = windows_above(window);
  std::erase_if(above, [&](HWND other) {
    return !IsWindowVisible(other) || !belongs_to(other, window) || is_cloaked(other) ||
           has_invisible_pixels(other);
  });
  std::ranges::reverse(above);
  return above;
}

}  // namespace framewire::win32
