#pragma once

#include <memory>
#include <span>

#include "control/shared_part.hpp"
#include "platform/linux/x11/grab_recorder.hpp"
#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {

// Tells whether input would stay within what is shared, going by the focus, the stacking order and the grabs.
class InputScope {
 public:
  InputScope(const Display& display, std::shared_ptr<GrabRecorder> grabs);

  // The three methods below answer Injector's questions. A click may be of any of the buttons, which go by
  // X's numbers.
  bool is_on_top(xcb_window_t window, Point at) const;
  bool would_get_keys(const SharedPart& part);
  bool would_get_click(const SharedPart& part, std::span<const std::uint8_t> buttons);
  bool is_key_claimed(std::uint8_t keycode, std::uint16_t modifiers) const;

  // The injector calls this for each press and release that it sends.
  void note_button(bool down);
  // Returns once the window manager has passed on the last click, and so has moved the focus.
  void await_end_of_click() const;
  // Returns once a click where the pointer is can take the focus from the program that had the last click.
  void await_turn_of_next_click() const;
  bool is_pointer_free() const { return !is_grabbed(Device::kPointer); }

 private:
  bool is_grabbed(Device device) const { return x11::is_grabbed(display_, device, unmapped_); }
  std::optional<Grabber> holder_of(Device device) const;
  bool is_own_grab(Device device, const SharedPart& part) const;

  const Display& display_;
  std::shared_ptr<GrabRecorder> grabs_;
  xcb_window_t unmapped_;
  xcb_window_t last_used_ = XCB_NONE;  // the window that the viewer last clicked or typed in
  int buttons_down_ = 0;
  TimePoint last_click_at_;
};

}  // namespace framewire::x11
