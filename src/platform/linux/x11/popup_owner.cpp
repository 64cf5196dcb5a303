#include "platform/linux/x11/popup_owner.hpp"

#include <algorithm>
#include <vector>

namespace framewire::x11 {
namespace {

// A popup opens on its window, or no further from it than this.
constexpr int kPopupReachPx = 8;

bool is_among(std::span<const std::uint32_t> ids, std::uint32_t id) {
  return std::ranges::count(ids, id) > 0;
}

// The window that the popup names as its owner. Naming the root or the program as a whole is naming none.
xcb_window_t named_owner(const Display& display, xcb_window_t popup, xcb_window_t window) {
  const std::vector<xcb_window_t> named = id_list(display, popup, XCB_ATOM_WM_TRANSIENT_FOR);
  if (named.empty() || named.front() == display.root()) return XCB_NONE;
  const bool is_leader = is_among(id_list(display, window, display.atom("WM_CLIENT_LEADER")), named.front());
  // Some programs make their first window the leader.
  return is_leader && !is_among(client_windows(display), named.front()) ? XCB_NONE : named.front();
}

xcb_window_t stacked_window_of(const Display& display, xcb_window_t window) {
  const std::vector<xcb_window_t> chain = ancestry(display, window);
  return chain.empty() ? XCB_NONE : chain.back();
}

xcb_window_t with_focus(const Display& display) {
  const auto reply = display.reply(xcb_get_input_focus_reply, xcb_get_input_focus(display.get()));
  return reply ? stacked_window_of(display, reply->focus) : XCB_NONE;
}

// The window that was under the pointer before the popup came.
xcb_window_t under_pointer(const Display& display, std::span<const StackedWindow> stack, xcb_window_t popup) {
  const auto reply = display.reply(xcb_query_pointer_reply, xcb_query_pointer(display.get(), display.root()));
  if (!reply || !reply->same_screen) return XCB_NONE;
  xcb_window_t topmost = XCB_NONE;
  for (const StackedWindow& each : stack) {
    if (each.id != popup && contains(each.area, {reply->root_x, reply->root_y, 1, 1})) topmost = each.id;
  }
  return topmost;
}

// The stacked windows that are the popup's program's, or frame one of its windows.
std::vector<xcb_window_t> of_same_program(const Display& display, std::span<const StackedWindow> stack,
                                          xcb_window_t popup) {
  std::vector<xcb_window_t> windows;
  for (const StackedWindow& each : stack) {
    if (each.id != popup && display.have_same_client(each.id, popup)) windows.push_back(each.id);
  }
  for (const xcb_window_t client : client_windows(display)) {
    if (client == popup || !display.have_same_client(client, popup)) continue;
    if (const xcb_window_t frame = stacked_window_of(display, client)) windows.push_back(frame);
  }
  return windows;
}

// A popup answers the pointer or the keyboard, and opens at the window that has them.
bool seems_to_belong(const Display& display, const StackedWindow& popup, std::span<const xcb_window_t> parts,
                     std::span<const StackedWindow> stack) {
  std::vector<xcb_window_t> others = of_same_program(display, stack, popup.id);
  std::erase_if(others, [&](xcb_window_t each) { return is_among(parts, each); });
  const xcb_window_t pointed = under_pointer(display, stack, popup.id);
  if (is_among(others, pointed)) return false;

  const xcb_window_t focused = with_focus(display);
  const bool touches_another = std::ranges::any_of(stack, [&](const StackedWindow& each) {
    return is_among(others, each.id) && !intersection(each.area, inflated(popup.area, kPopupReachPx)).empty();
  });
  if (is_among(others, focused)) return !touches_another && is_among(parts, pointed);
  return !touches_another || is_among(parts, pointed) || is_among(parts, focused);
}

}  // namespace

bool belongs_to(const Display& display, const StackedWindow& popup, xcb_window_t window,
                std::span<const xcb_window_t> parts, std::span<const StackedWindow> stack) {
  const std::vector<xcb_atom_t> types = id_list(display, popup.id, display.atom("_NET_WM_WINDOW_TYPE"));
  if (is_among(types, display.atom("_NET_WM_WINDOW_TYPE_NOTIFICATION"))) return false;
  const xcb_window_t owner = named_owner(display, popup.id, window);
  if (owner == XCB_NONE) return seems_to_belong(display, popup, parts, stack);
  return is_among(parts, owner) || is_among(ancestry(display, owner), window);
}

}  // namespace framewire::x11
