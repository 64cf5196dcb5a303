#include "platform/linux/x11/input_scope.hpp"

#include <algorithm>

#include "os/timer.hpp"
#include "platform/linux/x11/popup_owner.hpp"

namespace framewire::x11 {
namespace {

constexpr std::uint16_t kAllModifiers = 0xff;
constexpr std::uint16_t kCapsAndNumLock = XCB_MOD_MASK_LOCK | XCB_MOD_MASK_2;
// How long a window manager may take to pass on a click.
constexpr Duration kClickTimeout = 1s;

// Returns the deepest window at the point, or the root if there is no other.
xcb_window_t window_at(const Display& display, Point at) {
  xcb_window_t deepest = XCB_NONE;
  for (xcb_window_t child = display.root(); child != XCB_NONE;) {
    deepest = child;
    const auto found = display.reply(
        xcb_translate_coordinates_reply,
        xcb_translate_coordinates(display.get(), display.root(), deepest, static_cast<std::int16_t>(at.x),
                                  static_cast<std::int16_t>(at.y)));
    if (!found) return XCB_NONE;
    child = found->child;
  }
  return deepest;
}

struct Pointed {
  xcb_window_t window = XCB_NONE;
  std::uint16_t modifiers = 0;
};

Pointed query_pointer(const Display& display) {
  const auto pointer =
      display.reply(xcb_query_pointer_reply, xcb_query_pointer(display.get(), display.root()));
  if (!pointer || !pointer->same_screen) return {};
  return {window_at(display, {pointer->root_x, pointer->root_y}),
          static_cast<std::uint16_t>(pointer->mask & kAllModifiers)};
}

// The window that gets the keys while nobody has grabbed the keyboard. Without a window manager, that is the
// window under the pointer.
xcb_window_t focused_window(const Display& display) {
  const auto focus = display.reply(xcb_get_input_focus_reply, xcb_get_input_focus(display.get()));
  if (!focus) return XCB_NONE;
  const bool follows_pointer = focus->focus == XCB_INPUT_FOCUS_POINTER_ROOT || focus->focus == display.root();
  return follows_pointer ? query_pointer(display).window : focus->focus;
}

Owned<xcb_get_window_attributes_reply_t> attributes_of(const Display& display, xcb_window_t window) {
  return display.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(display.get(), window));
}

// Menus, launchers and lockers bypass the window manager.
bool is_in_ordinary_window(const Display& display, xcb_window_t window) {
  const std::vector<xcb_window_t> chain = ancestry(display, window);
  const auto top_level = chain.empty() ? nullptr : attributes_of(display, chain.back());
  return top_level && !top_level->override_redirect;
}

std::vector<xcb_window_t> own_popups(const Display& display, xcb_window_t window) {
  const std::vector<xcb_window_t> chain = ancestry(display, window);
  if (chain.empty()) return {};
  const std::vector<StackedWindow> stack = stacked_windows(display);
  std::vector<xcb_window_t> parts{chain.back()};
  for (const StackedWindow& each : stack) {
    const bool may_belong = each.override_redirect && display.have_same_client(each.id, window);
    if (may_belong && belongs_to(display, each, window, parts, stack)) parts.push_back(each.id);
  }
  parts.erase(parts.begin());
  return parts;
}

bool is_part_of(const Display& display, xcb_window_t candidate, xcb_window_t window) {
  const std::vector<xcb_window_t> chain = ancestry(display, candidate);
  if (std::ranges::count(chain, window) > 0) return true;
  return !chain.empty() && display.have_same_client(chain.back(), window) &&
         std::ranges::count(own_popups(display, window), chain.back()) > 0;
}

bool is_backdrop(const Display& display, std::span<const xcb_window_t> chain) {
  const xcb_atom_t type = display.atom("_NET_WM_WINDOW_TYPE");
  const xcb_atom_t desktop = display.atom("_NET_WM_WINDOW_TYPE_DESKTOP");
  return std::ranges::any_of(chain, [&](xcb_window_t each) {
    return std::ranges::count(id_list(display, each, type), desktop) > 0;
  });
}

// The place of the top-level window or frame that holds the window. Menus and tooltips do not count as
// covering it.
WindowPlace top_level_place(const Display& display, xcb_window_t window) {
  const std::vector<xcb_window_t> chain = ancestry(display, window);
  const std::optional<Rect> screen = area_on_screen(display, display.root());
  if (chain.empty() || !screen) return {};
  const std::vector<StackedWindow> stack = stacked_windows(display);
  const auto top_level = std::ranges::find(stack, chain.back(), &StackedWindow::id);
  if (top_level == stack.end()) return {};
  const Rect on_screen = intersection(top_level->area, *screen);
  WindowPlace place{on_screen, on_screen, is_backdrop(display, chain)};
  for (const StackedWindow& above : std::span(top_level + 1, stack.end())) {
    if (!above.override_redirect) place.uncovered -= above.area;
  }
  return place;
}

bool lies_in(const Display& display, xcb_window_t window, const SharedPart& part) {
  return part.window != 0 ? is_part_of(display, window, part.window)
                          : counts_as_inside(top_level_place(display, window), part.area);
}

// The windows whose passive grabs would take a press away from the window's program: the root, and any
// frames.
std::vector<xcb_window_t> foreign_ancestors(const Display& display, xcb_window_t window) {
  std::vector<xcb_window_t> windows = ancestry(display, window);
  std::erase_if(windows, [&](xcb_window_t each) { return display.have_same_client(each, window); });
  windows.push_back(display.root());
  return windows;
}

// Window managers grab plain clicks too, but only to move the focus, and then pass the click on.
bool is_button_claimed(const Display& display, const Pointed& pointed, std::uint8_t button) {
  const auto locks = static_cast<std::uint16_t>(pointed.modifiers & kCapsAndNumLock);
  if (button == XCB_BUTTON_INDEX_1 && pointed.modifiers == locks) return false;
  return std::ranges::any_of(foreign_ancestors(display, pointed.window), [&](xcb_window_t each) {
    return has_passive_grab(display, each, {Device::kPointer, button, pointed.modifiers}) &&
           !has_passive_grab(display, each, {Device::kPointer, XCB_BUTTON_INDEX_1, locks});
  });
}

// One of the window manager's own windows, if there is one.
xcb_window_t window_manager(const Display& display) {
  const auto windows = id_list(display, display.root(), display.atom("_NET_SUPPORTING_WM_CHECK"));
  return windows.empty() ? XCB_NONE : windows.front();
}

}  // namespace

InputScope::InputScope(const Display& display, std::shared_ptr<GrabRecorder> grabs)
    : display_(display), grabs_(std::move(grabs)), unmapped_(make_unmapped_window(display)) {}

bool InputScope::is_on_top(xcb_window_t window, Point at) const {
  return is_part_of(display_, window_at(display_, at), window);
}

bool InputScope::would_get_keys(const SharedPart& part) {
  await_end_of_click();
  if (is_grabbed(Device::kKeyboard)) return is_own_grab(Device::kKeyboard, part) || part.shows_locker;
  const xcb_window_t focused = focused_window(display_);
  if (!lies_in(display_, focused, part)) return false;
  last_used_ = focused;
  return true;
}

bool InputScope::would_get_click(const SharedPart& part, std::span<const std::uint8_t> buttons) {
  await_end_of_click();
  if (is_grabbed(Device::kKeyboard) && !is_own_grab(Device::kKeyboard, part)) return part.shows_locker;
  // Any press grabs the pointer until the release, and the viewer's own press was let through.
  if (is_grabbed(Device::kPointer))
    return is_own_grab(Device::kPointer, part) || (buttons_down_ > 0 && !holder_of(Device::kPointer));
  const Pointed pointed = query_pointer(display_);
  const auto is_claimed = [&](std::uint8_t button) { return is_button_claimed(display_, pointed, button); };
  if (std::ranges::any_of(buttons, is_claimed)) return false;
  last_used_ = pointed.window == display_.root() ? window_manager(display_) : pointed.window;
  return true;
}

bool InputScope::is_key_claimed(std::uint8_t keycode, std::uint16_t modifiers) const {
  const Press press{Device::kKeyboard, keycode, static_cast<std::uint16_t>(modifiers & kAllModifiers)};
  return std::ranges::any_of(foreign_ancestors(display_, focused_window(display_)),
                             [&](xcb_window_t each) { return has_passive_grab(display_, each, press); });
}

void InputScope::note_button(bool down) {
  buttons_down_ += down ? 1 : -1;
  last_click_at_ = Clock::now();
}

// Returns nothing for a grab that a press began. A grab whose window has gone from the screen has ended.
std::optional<Grabber> InputScope::holder_of(Device device) const {
  const std::optional<Grabber> holder = grabs_->holder_of(device, display_);
  const auto attributes = holder ? attributes_of(display_, holder->window) : nullptr;
  return attributes && attributes->map_state == XCB_MAP_STATE_VIEWABLE ? holder : std::nullopt;
}

// A program with several windows grabs for the one that has the focus. A panel grabs for its menu without
// ever taking the focus.
bool InputScope::is_own_grab(Device device, const SharedPart& part) const {
  const std::optional<Grabber> holder = holder_of(device);
  if (!holder) return false;
  const xcb_window_t focused = focused_window(display_);
  if (display_.have_same_client(holder->client, focused) && is_in_ordinary_window(display_, focused))
    return lies_in(display_, focused, part);
  // The server gives the ids of a program that has ended to the next program.
  const auto used = static_cast<xcb_window_t>(part.window != 0 ? part.window : last_used_);
  return display_.have_same_client(holder->client, used) && attributes_of(display_, used);
}

// A window manager that focuses on a click holds the pointer until it has moved the focus. Input that follows
// at once must not be judged before that, and X has no event for the end of another client's grab.
void InputScope::await_end_of_click() const {
  constexpr Duration kLookInterval = 1ms;
  while (buttons_down_ == 0 && Clock::now() < last_click_at_ + kClickTimeout &&
         is_grabbed(Device::kPointer) && !holder_of(Device::kPointer)) {
    sleep_until(Clock::now() + kLookInterval);
  }
}

// A program may set the focus when it handles a click. X would then ignore the window manager's request for
// the next click, whose time is earlier.
void InputScope::await_turn_of_next_click() const {
  constexpr Duration kTimeToHandleClick = 90ms;
  await_end_of_click();
  const TimePoint handled_by = last_click_at_ + kTimeToHandleClick;
  if (Clock::now() >= handled_by) return;
  const std::vector<xcb_window_t> focused = ancestry(display_, focused_window(display_));
  const std::vector<xcb_window_t> pointed = ancestry(display_, query_pointer(display_).window);
  if (!focused.empty() && !pointed.empty() && focused.back() != pointed.back()) sleep_until(handled_by);
}

}  // namespace framewire::x11
