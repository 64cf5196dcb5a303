#include "capture/x11/window_follower.hpp"

#include "capture/x11/window.hpp"

namespace framewire::x11 {

std::vector<WindowInfo> WindowFollower::windows() {
  return is_cut_off() ? std::vector<WindowInfo>{} : list_windows(display_);
}

void WindowFollower::follow(std::uint64_t window) {
  window_ = static_cast<xcb_window_t>(window);
  if (!display_.add_events(*window_, XCB_EVENT_MASK_STRUCTURE_NOTIFY)) window_.reset();
}

bool WindowFollower::is_of_followed_program(std::uint64_t window) {
  xcb_connection_t* const c = display_.get();
  // Every event that the server has sent comes before this reply.
  const Owned<xcb_get_input_focus_reply_t> reply(
      xcb_get_input_focus_reply(c, xcb_get_input_focus(c), nullptr));
  if (!reply) window_.reset();
  while (const Owned<xcb_generic_event_t> event{xcb_poll_for_queued_event(c)}) {
    if (type_of(*event) == XCB_DESTROY_NOTIFY) window_.reset();
  }
  return window_ == window;
}

}  // namespace framewire::x11
