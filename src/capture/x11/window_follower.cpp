#include "capture/x11/window_follower.hpp"

#include "capture/source.hpp"
#include "capture/x11/window_list.hpp"

namespace framewire::x11 {

std::vector<WindowInfo> WindowFollower::windows() {
  return is_cut_off() ? std::vector<WindowInfo>{} : list_windows(display_);
}

void WindowFollower::follow(std::uint64_t window) {
  window_ = static_cast<xcb_window_t>(window);
  if (!display_.add_events(*window_, XCB_EVENT_MASK_STRUCTURE_NOTIFY)) window_.reset();
}

bool WindowFollower::is_of_followed_program(std::uint64_t window) {
  try {
    display_.sync();
  } catch (const SourceFailure&) {
    if (!is_cut_off()) throw;
    window_.reset();
  }
  while (const Owned<xcb_generic_event_t> event{xcb_poll_for_queued_event(display_.get())}) {
    if (type_of(*event) == XCB_DESTROY_NOTIFY) window_.reset();
  }
  return window_ == window;
}

}  // namespace framewire::x11
