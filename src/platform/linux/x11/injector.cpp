#include "platform/linux/x11/injector.hpp"

#include <xcb/xtest.h>

#include <algorithm>

#include "os/posix/sigpipe.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/x11/input_scope.hpp"
#include "platform/linux/x11/keyboard.hpp"
#include "platform/linux/x11/screen.hpp"

namespace framewire::x11 {
namespace {

enum WheelButton : std::uint8_t { kWheelUp = 4, kWheelDown, kWheelLeft, kWheelRight };

std::uint8_t number_of(MouseButton button) {
  constexpr std::array<std::uint8_t, 5> kNumbers{1, 2, 3, 8, 9};
  return kNumbers.at(static_cast<std::size_t>(button));
}

class XtestInjector final : public Injector {
 public:
  XtestInjector(const std::string& display_name, std::shared_ptr<GrabRecorder> grabs,
                const std::stop_token& stop)
      : display_(Connector(display_name).connect(stop), stop), scope_(display_, std::move(grabs)) {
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
    send_button(number_of(button), down);
    finish();
  }

  void scroll(Point notches) override {
    click(notches.y < 0 ? kWheelUp : kWheelDown, std::abs(notches.y));
    click(notches.x < 0 ? kWheelLeft : kWheelRight, std::abs(notches.x));
    finish();
  }

  void press_key(Key key) override {
    keyboard_->press(key);
    finish();
  }

  void repeat_key(Key key) override { press_key(key); }

  void release_key(Key key) override {
    keyboard_->release(key);
    finish();
  }

  bool is_whole_desktop(Rect area) override {
    return std::ranges::all_of(list_monitors(display_),
                               [&](const MonitorInfo& monitor) { return contains(area, monitor.area); });
  }

  std::optional<Point> corner_of(std::uint64_t window) override {
    const std::optional<Rect> area = area_on_screen(display_, window);
    return area ? std::optional(area->origin()) : std::nullopt;
  }

  bool is_on_top(std::uint64_t window, Point at) override { return scope_.is_on_top(window, at); }

  bool would_get_keys(const SharedPart& part) override { return scope_.would_get_keys(part); }

  bool would_get_click(const SharedPart& part, std::optional<MouseButton> button) override {
    return button ? scope_.would_get_click(part, std::array{number_of(*button)})
                  : scope_.would_get_click(part, std::array<std::uint8_t, 2>{kWheelUp, kWheelDown});
  }

  bool is_claimed(Key key, std::span<const Key> held) override {
    const std::optional<XtestKeyboard::Chord> chord = keyboard_->chord_of(key, held);
    return chord && scope_.is_key_claimed(chord->keycode, chord->modifiers);
  }

 private:
  void send_button(std::uint8_t number, bool down) {
    xcb_test_fake_input(display_.get(), down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, number,
                        XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
    scope_.note_button(down);
  }

  void click(std::uint8_t number, int times) {
    for (; times > 0; --times) {
      send_button(number, true);
      send_button(number, false);
    }
  }

  // Waits for the server, so that a lost server shows now. It also drops the events about new keymaps, which
  // every client gets and nobody here reads.
  void finish() {
    display_.sync();
    while (Owned<xcb_generic_event_t>(xcb_poll_for_queued_event(display_.get()))) continue;
  }

  const SigpipeGuard guard_;
  Display display_;
  InputScope scope_;
  std::optional<XtestKeyboard> keyboard_;
};

}  // namespace

void check_sees_all_windows(const Display& display) {
  if (is_root_readable(display)) return;
  throw cannot_confine(
      "XWayland cannot see other programs' windows, so input could leave the shared one: "
      "share a monitor, or give no control");
}

std::unique_ptr<Injector> make_injector(const std::string& display_name,
                                        const std::shared_ptr<GrabRecorder>& grabs,
                                        const std::stop_token& stop) {
  return std::make_unique<XtestInjector>(display_name, grabs, stop);
}

}  // namespace framewire::x11
