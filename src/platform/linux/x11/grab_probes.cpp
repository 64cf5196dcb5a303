#include "platform/linux/x11/grab_probes.hpp"

#include <xcb/xinput.h>

namespace framewire::x11 {
namespace {

// The desktop's own user may make the same press in the instant for which a probe holds its grab. So the
// probe's grab freezes the device, and this function hands such a press on. Without a caught press it does
// nothing.
void replay_caught_press(const Display& display, Device device) {
  xcb_allow_events(display.get(),
                   device == Device::kKeyboard ? XCB_ALLOW_REPLAY_KEYBOARD : XCB_ALLOW_REPLAY_POINTER,
                   XCB_CURRENT_TIME);
}

bool has_core_grab(const Display& display, xcb_window_t window, Press press) {
  xcb_connection_t* const c = display.get();
  xcb_void_cookie_t grabbed{};
  if (press.device == Device::kKeyboard) {
    grabbed = xcb_grab_key_checked(c, false, window, press.modifiers, press.code, XCB_GRAB_MODE_ASYNC,
                                   XCB_GRAB_MODE_SYNC);
    display.ignore_failure(xcb_ungrab_key_checked(c, press.code, window, press.modifiers));
  } else {
    grabbed = xcb_grab_button_checked(c, false, window, XCB_EVENT_MASK_BUTTON_PRESS, XCB_GRAB_MODE_SYNC,
                                      XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE, press.code, press.modifiers);
    display.ignore_failure(xcb_ungrab_button_checked(c, press.code, window, press.modifiers));
  }
  replay_caught_press(display, press.device);
  return !display.succeeded(grabbed);
}

// GNOME grabs through XInput 2, whose passive grabs do not clash with the core protocol's.
bool has_xinput_grab(const Display& display, xcb_window_t window, Press press) {
  xcb_connection_t* const c = display.get();
  const bool is_key = press.device == Device::kKeyboard;
  const std::uint8_t type = is_key ? XCB_INPUT_GRAB_TYPE_KEYCODE : XCB_INPUT_GRAB_TYPE_BUTTON;
  const std::uint32_t events =
      is_key ? XCB_INPUT_XI_EVENT_MASK_KEY_PRESS : XCB_INPUT_XI_EVENT_MASK_BUTTON_PRESS;
  const std::uint32_t modifiers = press.modifiers;
  const auto grabbed = xcb_input_xi_passive_grab_device(
      c, XCB_CURRENT_TIME, window, XCB_NONE, press.code, XCB_INPUT_DEVICE_ALL_MASTER, 1, 1, type,
      XCB_INPUT_GRAB_MODE_22_SYNC, XCB_INPUT_GRAB_MODE_22_ASYNC, false, &events, &modifiers);
  display.ignore_failure(xcb_input_xi_passive_ungrab_device_checked(
      c, window, press.code, XCB_INPUT_DEVICE_ALL_MASTER, 1, type, &modifiers));
  replay_caught_press(display, press.device);
  const auto refused = display.reply(xcb_input_xi_passive_grab_device_reply, grabbed);
  return !refused || refused->num_modifiers > 0;
}

}  // namespace

// The server looks for another client's grab before it finds that our window cannot have one.
xcb_window_t make_unmapped_window(const Display& display) {
  const xcb_window_t window = display.new_id();
  xcb_create_window(display.get(), 0, window, display.root(), 0, 0, 1, 1, 0, XCB_WINDOW_CLASS_INPUT_ONLY,
                    XCB_COPY_FROM_PARENT, 0, nullptr);
  return window;
}

bool is_grabbed(const Display& display, Device device, xcb_window_t unmapped) {
  const auto clashed = [](const auto& reply) {
    return !reply || reply->status == XCB_GRAB_STATUS_ALREADY_GRABBED;
  };
  if (device == Device::kKeyboard) {
    return clashed(display.reply(xcb_grab_keyboard_reply,
                                 xcb_grab_keyboard(display.get(), false, unmapped, XCB_CURRENT_TIME,
                                                   XCB_GRAB_MODE_ASYNC, XCB_GRAB_MODE_ASYNC)));
  }
  return clashed(display.reply(xcb_grab_pointer_reply,
                               xcb_grab_pointer(display.get(), false, unmapped, 0, XCB_GRAB_MODE_ASYNC,
                                                XCB_GRAB_MODE_ASYNC, XCB_NONE, XCB_NONE, XCB_CURRENT_TIME)));
}

bool has_passive_grab(const Display& display, xcb_window_t window, Press press) {
  return has_core_grab(display, window, press) ||
         (display.extensions().raw_motion && has_xinput_grab(display, window, press));
}

}  // namespace framewire::x11
