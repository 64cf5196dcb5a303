#pragma once

#include <optional>
#include <vector>

#include "platform/linux/x11/display.hpp"

// Questions about other programs' windows, any of which may be gone by the time it is asked about.
namespace framewire::x11 {

// Null if the window is gone.
Owned<xcb_get_property_reply_t> get_property(const Display& display, xcb_window_t window, xcb_atom_t name);

// A property that lists windows or atoms. Empty if it is missing.
std::vector<std::uint32_t> id_list(const Display& display, xcb_window_t window, xcb_atom_t name);

// The area of the window's inside, without the border.
std::optional<Rect> area_on_screen(const Display& display, xcb_window_t window);

// The window, its parent, and so on up to a child of the root, which is often a window manager's frame.
std::vector<xcb_window_t> ancestry(const Display& display, xcb_window_t window);

// A child of the root, or of another window, that is on show.
struct StackedWindow {
  xcb_window_t id = XCB_NONE;
  Rect area;  // in its parent, with its border
  int border_px = 0;
  int depth = 0;
  xcb_visualid_t visual = XCB_NONE;
  bool override_redirect = false;  // it bypasses the window manager, as menus and tooltips do
};

// The windows are listed from the bottom to the top.
std::vector<StackedWindow> stacked_windows(const Display& display, xcb_window_t parent);
inline std::vector<StackedWindow> stacked_windows(const Display& display) {
  return stacked_windows(display, display.root());
}

// The programs' own top-level windows: the window manager's list or, without one, the stacked windows.
std::vector<xcb_window_t> client_windows(const Display& display);

}  // namespace framewire::x11
