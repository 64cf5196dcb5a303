#include "capture/x11/injector.hpp"

#include <xcb/xtest.h>

#include <algorithm>

#include "capture/linux/failure.hpp"
#include "capture/x11/keyboard.hpp"
#include "capture/x11/popup_owner.hpp"
#include "os/posix/sigpipe.hpp"

namespace framewire::x11 {
namespace {

enum WheelButton : std::uint8_t { kWheelUp = 4, kWheelDown, kWheelLeft, kWheelRight };

class XtestInjector final : public Injector {
 public:
  XtestInjector(const std::string& display_name, const std::stop_token& stop)
      : display_(Connector(display_name).connect(stop), stop) {
    const xcb_query_extension_reply_t* extension = xcb_get_extension_data(display_.get(), &xcb_test_id);
    if (!extension || !extension->present) throw unavailable("this X server lacks XTEST");
    // A window manager grabs the server while a window is dragged, until the button is released.
    xcb_test_grab_control(display_.get(), 1);
    keyboard_.emplace(display_);
  }

  ~XtestInjector() override {
    keyboard_.reset();
    try {
      display_.sync();
    } catch (const Error&) {
      // The server is gone, and its keymap with it.
    }
  }

  void move_pointer(Point to) override {
    xcb_test_fake_input(display_.get(), XCB_MOTION_NOTIFY, 0, XCB_CURRENT_TIME, display_.root(),
                        static_cast<std::int16_t>(to.x), static_cast<std::int16_t>(to.y), 0);
    finish();
  }

  void set_button(MouseButton button, bool down) override {
    constexpr std::array<std::uint8_t, 5> kNumbers{1, 2, 3, 8, 9};
    send_button(kNumbers.at(static_cast<std::size_t>(button)), down);
    finish();
  }

  void scroll(Point notches) override {
    click(notches.y < 0 ? kWheelUp : kWheelDown, std::abs(notches.y));
    click(notches.x < 0 ? kWheelLeft : kWheelRight, std::abs(notches.x));
    finish();
  }

  void set_key(Key key, bool down) override {
    keyboard_->set_key(key, down);
    finish();
  }

  std::optional<Point> corner_of(std::uint64_t window) override {
    const std::optional<Rect> area = area_on_screen(display_, window);
    return area ? std::optional(area->origin()) : std::nullopt;
  }

  bool would_get_click(std::uint64_t window, Point at) override {
    xcb_window_t deepest = XCB_NONE;
    for (xcb_window_t child = display_.root(); child != XCB_NONE;) {
      deepest = child;
      const auto found = display_.reply(
          xcb_translate_coordinates_reply,
          xcb_translate_coordinates(display_.get(), display_.root(), deepest, static_cast<std::int16_t>(at.x),
                                    static_cast<std::int16_t>(at.y)));
      if (!found) return false;
      child = found->child;
    }
    return is_part_of(deepest, window);
  }

  bool has_focus(std::uint64_t window) override {
    const auto focus = display_.reply(xcb_get_input_focus_reply, xcb_get_input_focus(display_.get()));
    if (!focus || focus->focus == XCB_NONE) return false;
    if (focus->focus != XCB_INPUT_FOCUS_POINTER_ROOT && focus->focus != display_.root()) {
      return is_part_of(focus->focus, window);
    }
    const auto pointer =
        display_.reply(xcb_query_pointer_reply, xcb_query_pointer(display_.get(), display_.root()));
    return pointer && would_get_click(window, {pointer->root_x, pointer->root_y});
  }

 private:
  void send_button(std::uint8_t number, bool down) {
    xcb_test_fake_input(display_.get(), down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, number,
                        XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
  }

  void click(std::uint8_t number, int times) {
    for (; times > 0; --times) {
      send_button(number, true);
      send_button(number, false);
    }
  }

  // Waits, so that a lost server shows now. Every client is told of each new keymap, and nobody reads that.
  void finish() {
    display_.sync();
    while (Owned<xcb_generic_event_t>(xcb_poll_for_queued_event(display_.get()))) continue;
  }

  bool is_part_of(xcb_window_t candidate, xcb_window_t window) const {
    const std::vector<xcb_window_t> chain = ancestry(display_, candidate);
    if (std::ranges::count(chain, window) > 0) return true;
    return !chain.empty() && display_.have_same_client(chain.back(), window) &&
           std::ranges::count(popups_of(window), chain.back()) > 0;
  }

  std::vector<xcb_window_t> popups_of(xcb_window_t window) const {
    const std::vector<xcb_window_t> chain = ancestry(display_, window);
    if (chain.empty()) return {};
    const std::vector<StackedWindow> stack = stacked_windows(display_);
    std::vector<xcb_window_t> parts{chain.back()};
    for (const StackedWindow& each : stack) {
      const bool may_belong = each.override_redirect && display_.have_same_client(each.id, window);
      if (may_belong && belongs_to(display_, each, window, parts, stack)) parts.push_back(each.id);
    }
    parts.erase(parts.begin());
    return parts;
  }

  const SigpipeGuard guard_;
  Display display_;
  std::optional<Keyboard> keyboard_;
};

}  // namespace

std::unique_ptr<Injector> make_injector(const std::string& display_name, const std::stop_token& stop) {
  return std::make_unique<XtestInjector>(display_name, stop);
}

}  // namespace framewire::x11
