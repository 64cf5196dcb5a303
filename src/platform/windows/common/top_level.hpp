#pragma once

#include <vector>

#include "framewire/capture.hpp"
#include "platform/windows/common/win32.hpp"

// The top-level windows on the desktop.
namespace framewire::win32 {

// Converts the id of a WindowInfo.
inline HWND handle_of(std::uint64_t window) {
  return reinterpret_cast<HWND>(static_cast<std::uintptr_t>(window));
}

// The windows that a user would see in the task bar.
std::vector<WindowInfo> list_windows();
// Returns 0 if the window is gone.
DWORD process_of(HWND window);
// Includes the windows that are hidden, or on another virtual desktop.
std::vector<HWND> windows_of(DWORD process);

Rect outer_area(HWND window);
// The window's area with its title bar, but without the invisible borders for resizing.
Rect window_area(HWND window);
// The monitor that shows most of the window.
inline HMONITOR monitor_of(HWND window) { return MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST); }
// Throws unless the window is there and has something to show.
void check_window(HWND window);
// The windows above `window` that the task bar would list, and that may therefore cover it.
std::vector<HWND> ordinary_windows_above(HWND window);
// The window's own menus, tooltips and dialogs that are open, the lowest first.
std::vector<HWND> popups_of(HWND window);

}  // namespace framewire::win32
