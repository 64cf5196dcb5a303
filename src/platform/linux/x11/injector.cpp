#include "platform/linux/x11/injector.hpp"

#include <xcb/xinput.h>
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
    keyboard_.emplace(display_, stop);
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

  void move_pointer_by(Point distance) override {
    constexpr std::uint8_t kRelative = 1;
    xcb_test_fake_input(display_.get(), XCB_MOTION_NOTIFY, kRelative, XCB_CURRENT_TIME, XCB_NONE,
                        static_cast<std::int16_t>(distance.x), static_cast<std::int16_t>(distance.y), 0);
    finish();
  }

  std::optional<Point> pointer_place() override {
    const auto pointer =
        display_.reply(xcb_query_pointer_reply, xcb_query_pointer(display_.get(), display_.root()));
    return pointer && pointer->same_screen != 0 ? std::optional(Point{pointer->root_x, pointer->root_y})
                                                : std::nullopt;
  }

  void set_button(MouseButton button, bool down) override {
    if (down && may_move_focus_) scope_.await_turn_of_next_click();
    if (down) may_move_focus_ = scope_.is_pointer_free();
    send_button(number_of(button), down);
    finish();
  }

  void scroll(Point notches) override {
    click(notches.y < 0 ? kWheelUp : kWheelDown, std::abs(notches.y));
    click(notches.x < 0 ? kWheelLeft : kWheelRight, std::abs(notches.x));
    finish();
  }

  // A key that follows a click at once would otherwise go to the window that had the focus before.
  void prepare_for_key() override {
    if (std::exchange(may_move_focus_, false)) scope_.await_end_of_click();
  }

  void press_key(Key key) override {
    keyboard_->press(key);
    finish();
  }

  void repeat_key(Key key) override {
    keyboard_->repeat(key);
    finish();
  }

  bool stop_repeat(Key key) override {
    const bool is_stopped = keyboard_->stop_repeat(key);
    finish();
    return is_stopped;
  }

  bool gives_keysym(Key key) override { return keyboard_->gives_keysym(key); }
  void set_lock(LockState state) override { keyboard_->set_lock(state); }
  void expect_keysyms(std::span<const std::uint32_t> keysyms) override { keyboard_->expect_keysyms(keysyms); }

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
  // The server passes XTEST's buttons through the user's mapping, which swaps them for a left hand.
  std::uint8_t physical_button(std::uint8_t number) const {
    const auto reply = display_.reply(xcb_get_pointer_mapping_reply, xcb_get_pointer_mapping(display_.get()));
    if (!reply) return number;
    const std::span mapping(xcb_get_pointer_mapping_map(reply.get()), reply->map_len);
    const auto found = std::ranges::find(mapping, number);
    return found == mapping.end() ? number : static_cast<std::uint8_t>(found - mapping.begin() + 1);
  }

  void send_button(std::uint8_t number, bool down) {
    xcb_test_fake_input(display_.get(), down ? XCB_BUTTON_PRESS : XCB_BUTTON_RELEASE, physical_button(number),
                        XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
    scope_.note_button(down);
  }

  void click(std::uint8_t number, int times) {
    for (; times > 0; --times) {
      send_button(number, true);
      send_button(number, false);
    }
  }

  // Waits for the server, so that a lost server shows now. Events must not pile up either.
  void finish() {
    display_.sync();
    keyboard_->read_events();
  }

  const SigpipeGuard guard_;
  Display display_;
  InputScope scope_;
  bool may_move_focus_ = false;  // No key has followed the last click, and no program held the pointer then.
  std::optional<XtestKeyboard> keyboard_;
};

std::vector<std::uint8_t> xtest_devices(const Display& display) {
  const auto list = display.reply(xcb_input_xi_query_device_reply,
                                  xcb_input_xi_query_device(display.get(), XCB_INPUT_DEVICE_ALL));
  if (!list) return {};
  std::vector<std::uint8_t> devices;
  for (auto each = xcb_input_xi_query_device_infos_iterator(list.get()); each.rem > 0;
       xcb_input_xi_device_info_next(&each)) {
    const std::string_view name(xcb_input_xi_device_info_name(each.data), each.data->name_len);
    if (name.starts_with("Virtual core XTEST"))
      devices.push_back(static_cast<std::uint8_t>(each.data->deviceid));
  }
  return devices;
}

// The state of a keyboard and that of buttons both end with a bit for each number.
void release_all_of(const Display& display, std::uint8_t device) {
  const auto reply =
      display.reply(xcb_input_query_device_state_reply, xcb_input_query_device_state(display.get(), device));
  if (!reply) return;
  const auto* state = reinterpret_cast<const std::uint8_t*>(reply.get() + 1);
  for (int left = reply->num_classes; left > 0; --left, state += state[1]) {
    const auto* keys = reinterpret_cast<const xcb_input_key_state_t*>(state);
    const bool is_keyboard = keys->class_id == XCB_INPUT_INPUT_CLASS_KEY;
    if (!is_keyboard && keys->class_id != XCB_INPUT_INPUT_CLASS_BUTTON) continue;
    for (int number = 1; number <= UINT8_MAX; ++number) {
      if ((keys->keys[number / 8] >> number % 8 & 1) == 0) continue;
      xcb_test_fake_input(display.get(), is_keyboard ? XCB_KEY_RELEASE : XCB_BUTTON_RELEASE, number,
                          XCB_CURRENT_TIME, XCB_NONE, 0, 0, 0);
    }
  }
}

}  // namespace

void release_leftover_input(const Display& display, const std::stop_token& stop) {
  if (!display.extensions().raw_motion) return;
  for (const std::uint8_t device : xtest_devices(display)) release_all_of(display, device);
  XtestKeyboard(display, stop).clear_spare_keys();
  display.sync();
}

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
