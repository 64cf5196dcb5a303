#pragma once

#include "platform/linux/common/xkb_keyboard.hpp"
#include "platform/linux/wayland/compositor.hpp"

struct zwp_virtual_keyboard_v1;

namespace framewire::wayland {

// The time of an input event.
inline std::uint32_t now_ms() { return static_cast<std::uint32_t>(Clock::now().time_since_epoch() / 1ms); }

// A virtual keyboard with the layout of the seat's own, or else that of the XKB_DEFAULT variables.
class VirtualKeyboard final : public XkbKeyboard {
 public:
  VirtualKeyboard(Compositor& compositor, wl_seat* seat);

 private:
  xkb_state* current_state() override { return state_.get(); }
  void send(xkb_keycode_t keycode, bool down) override;
  void bind(const Binding& binding) override;
  void use_keymap(const std::string& text);
  void send_modifiers();

  XkbContext context_ = make_xkb_context();
  std::string unchanged_keymap_;
  Proxy<zwp_virtual_keyboard_v1> device_;
  XkbState state_;
  std::vector<xkb_keycode_t> down_;
};

}  // namespace framewire::wayland
