#include "platform/linux/x11/keyboard.hpp"

#include <xcb/xtest.h>
#include <xkbcommon/xkbcommon-x11.h>

#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {

XtestKeyboard::XtestKeyboard(const Display& display) : display_(display) {
  if (xkb_x11_setup_xkb_extension(display.get(), XKB_X11_MIN_MAJOR_XKB_VERSION, XKB_X11_MIN_MINOR_XKB_VERSION,
                                  XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nullptr, nullptr, nullptr,
                                  nullptr) != 0) {
    device_ = xkb_x11_get_core_keyboard_device_id(display.get());
  }
  if (device_ < 0) throw unavailable("this X server lacks XKB");
}

XtestKeyboard::~XtestKeyboard() {
  for (const Binding& binding : bindings()) bind({.keycode = binding.keycode});
}

// The user can change the layout at any moment, and asking costs less than a millisecond.
xkb_state* XtestKeyboard::current_state() {
  keymap_.reset(
      xkb_x11_keymap_new_from_device(context_.get(), display_.get(), device_, XKB_KEYMAP_COMPILE_NO_FLAGS));
  state_.reset(keymap_ ? xkb_x11_state_new_from_device(keymap_.get(), display_.get(), device_) : nullptr);
  if (!state_) throw lost("the X server does not tell its keyboard's layout");
  return state_.get();
}

void XtestKeyboard::send(xkb_keycode_t keycode, bool down) {
  xcb_test_fake_input(display_.get(), down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, keycode, XCB_CURRENT_TIME,
                      XCB_NONE, 0, 0, 0);
}

void XtestKeyboard::bind(const Binding& binding) {
  const std::array<xcb_keysym_t, 2> with_and_without_shift{binding.keysym, binding.keysym};
  xcb_change_keyboard_mapping(display_.get(), 1, binding.keycode, with_and_without_shift.size(),
                              with_and_without_shift.data());
}

}  // namespace framewire::x11
