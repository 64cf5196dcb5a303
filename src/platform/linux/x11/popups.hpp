#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "platform/linux/x11/popup.hpp"

namespace framewire::x11 {

// The menus and tooltips of one window. In X11 they are top-level windows of their own.
class Popups {
 public:
  // `frame` is the child of the root that holds the window, or the window itself. The caller must ask for the
  // structure events of the root's children.
  Popups(const Display& display, xcb_window_t window, xcb_window_t frame);

  void handle(const xcb_generic_event_t& event);
  bool changed_since_copy() const;
  bool includes(xcb_window_t window) const;

  // Finds the new popups, and takes the newest pixels of every popup.
  void copy();
  // Paints the popups over a grab whose corner is at `corner` on the screen, and adds to the grab's damage.
  void paint(Grab& grab, Point corner);

 private:
  void on_change(xcb_window_t window, std::optional<Rect> new_area);
  void find();

  const Display& display_;
  xcb_window_t window_;
  xcb_window_t frame_;
  bool must_find_ = false;
  std::vector<std::unique_ptr<Popup>> shown_;  // from the bottom to the top
  std::vector<StackedWindow> refused_;         // the program's popups that belong elsewhere

  Region damage_;   // on the screen, since the last paint()
  Region covered_;  // in the last grab
  Point corner_;    // of the last grab
};

}  // namespace framewire::x11
