#pragma once

#include <xcb/xfixes.h>

#include <optional>

#include "base/time.hpp"
#include "framewire/frame.hpp"
#include "platform/linux/x11/target.hpp"

namespace framewire::x11 {

// Follows the pointer's shape and its place. Asking and collecting are separate steps, so that the answers
// can share a round trip with the pixels.
class Pointer {
 public:
  // The server must have XFIXES.
  explicit Pointer(const Display& display);

  void handle(const xcb_generic_event_t& event);
  void ask_soon() { due_ = {}; }
  // When to ask next; kNever while any change would come as an event.
  TimePoint due() const { return due_; }

  // Does nothing before due().
  void ask(TimePoint now);
  void collect(TimePoint now);

  // The cursor as it is seen in `area` of the target's window.
  Cursor cursor(const Target& target, Rect area) const;

 private:
  void collect_shape(xcb_xfixes_get_cursor_image_cookie_t cookie);
  void collect_position(xcb_query_pointer_cookie_t cookie, TimePoint now);

  const Display& display_;
  TimePoint due_;
  bool shape_changed_ = true;
  std::optional<xcb_xfixes_get_cursor_image_cookie_t> shape_asked_;
  std::optional<xcb_query_pointer_cookie_t> position_asked_;

  std::shared_ptr<const CursorShape> shape_;
  std::optional<Point> position_;  // none while it is on another X screen
  xcb_window_t over_ = XCB_NONE;   // a child of the root
};

}  // namespace framewire::x11
