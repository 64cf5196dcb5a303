#pragma once

#include <set>

#include "platform/linux/common/xkb_keyboard.hpp"
#include "platform/linux/x11/display.hpp"
#include "platform/linux/x11/grab_probes.hpp"

namespace framewire::x11 {

// The X server's own keyboard, through XTEST. It reads all events of its connection.
class XtestKeyboard final : public XkbKeyboard {
 public:
  XtestKeyboard(const Display& display, const std::stop_token& stop);
  XtestKeyboard(const XtestKeyboard&) = delete;
  XtestKeyboard& operator=(const XtestKeyboard&) = delete;
  ~XtestKeyboard() override;

  // Injector explains these two.
  bool stop_repeat(Key key);
  void repeat(Key key);
  // Takes back the meanings that were given to spare keys, by any process.
  void clear_spare_keys();
  void read_events();

 private:
  xkb_state* current_state() override;
  void send(xkb_keycode_t keycode, bool down) override;
  void bind(const SpareKeys::Keys& keys) override;
  void lock_level_modifiers(xkb_mod_mask_t modifiers) override;
  void await_reading(TimePoint pressed_at) override;

  void announce_change_of_all_keys();
  // With no keysyms, the key has no meaning.
  void set_keysyms(xkb_keycode_t keycode, std::uint8_t type_index, std::span<const xkb_keysym_t> keysyms);
  std::optional<std::uint8_t> index_of_spare_key_type() const;
  // Returns false if the focused window does not answer pings.
  bool ping_focused_window();

  const Display& display_;
  Waiter waiter_;
  XkbContext context_ = make_xkb_context();
  std::int32_t device_ = -1;
  std::uint8_t xkb_event_ = 0;
  XkbKeymap keymap_;  // null once it is out of date
  XkbState state_;
  std::set<xkb_keycode_t> kept_from_repeating_;
  xcb_window_t unmapped_ = make_unmapped_window(display_);
  xcb_atom_t protocols_ = display_.atom("WM_PROTOCOLS");
  xcb_atom_t ping_ = display_.atom("_NET_WM_PING");
  std::uint32_t last_ping_ = 0;
  bool awaits_answer_ = false;
};

}  // namespace framewire::x11
