#pragma once

#include "platform/linux/common/xkb_keyboard.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// The X server's own keyboard, through XTEST.
class XtestKeyboard final : public XkbKeyboard {
 public:
  explicit XtestKeyboard(const Display& display);
  XtestKeyboard(const XtestKeyboard&) = delete;
  XtestKeyboard& operator=(const XtestKeyboard&) = delete;
  // Takes back the meanings that bind() gave to spare keys.
  ~XtestKeyboard() override;

 private:
  xkb_state* current_state() override;
  void send(xkb_keycode_t keycode, bool down) override;
  void bind(const Binding& binding) override;

  const Display& display_;
  XkbContext context_ = make_xkb_context();
  std::int32_t device_ = -1;
  XkbKeymap keymap_;
  XkbState state_;
};

}  // namespace framewire::x11
