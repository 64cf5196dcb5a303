#include "platform/linux/x11/window_follower.hpp"

#include <unistd.h>
#include <xcb/res.h>

#include "capture/source.hpp"
#include "platform/linux/x11/window_list.hpp"

namespace framewire::x11 {

std::vector<WindowInfo> WindowFollower::windows() {
  return is_cut_off() ? std::vector<WindowInfo>{} : list_windows(display_);
}

// _NET_WM_PID would not do: a sandboxed program puts a number there that means another process outside.
WindowOwner WindowFollower::owner_of(std::uint64_t window) {
  // On another computer or in a container, the server's process ids are not ours. That shows in its having
  // our own id wrong.
  const auto own_process = static_cast<std::uint32_t>(getpid());
  if (process_of(xcb_get_setup(display_.get())->resource_id_base) != own_process) return {};
  const std::optional<std::uint32_t> process = process_of(static_cast<xcb_window_t>(window));
  return process ? WindowOwner::of_process(*process) : WindowOwner{};
}

std::optional<std::uint32_t> WindowFollower::process_of(std::uint32_t resource) const {
  if (!display_.extensions().client_ids) return std::nullopt;
  const xcb_res_client_id_spec_t wanted{resource, XCB_RES_CLIENT_ID_MASK_LOCAL_CLIENT_PID};
  const auto answer =
      display_.reply(xcb_res_query_client_ids_reply, xcb_res_query_client_ids(display_.get(), 1, &wanted));
  if (!answer || answer->num_ids != 1) return std::nullopt;
  return *xcb_res_client_id_value_value(xcb_res_query_client_ids_ids_iterator(answer.get()).data);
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
