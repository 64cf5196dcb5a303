#pragma once

#include <xkbcommon/xkbcommon.h>

#include <optional>
#include <span>
#include <vector>

#include "base/handle.hpp"
#include "base/time.hpp"
#include "control/held_keys.hpp"

namespace framewire {

using XkbContext = Handle<xkb_context, xkb_context_unref>;
using XkbKeymap = Handle<xkb_keymap, xkb_keymap_unref>;
using XkbState = Handle<xkb_state, xkb_state_unref>;

// The context prints nothing. Throws Error.
XkbContext make_xkb_context();

// Turns keys into presses of an XKB keyboard. For a keysym it finds the key, and presses or lifts Shift and
// AltGr around that key. A keysym that the layout lacks is bound to a key that has no meaning.
class XkbKeyboard {
 public:
  // XKB's keycodes are the kernel's plus this.
  static constexpr xkb_keycode_t kEvdevOffset = 8;

  // A key, and the modifiers that are in effect when it goes down.
  struct Chord {
    xkb_keycode_t keycode = 0;
    xkb_mod_mask_t modifiers = 0;
  };

  virtual ~XkbKeyboard() = default;

  // press() also serves for a repeat. The desktop repeats a key that is held down by itself, and a key that
  // could only be tapped is tapped again.
  void press(Key key);
  void release(Key key);
  // What the desktop would see of the key, if the viewer held just `held`. Nothing if the layout lacks it.
  std::optional<Chord> chord_of(Key key, std::span<const Key> held);

 protected:
  struct Binding {
    xkb_keycode_t keycode = 0;
    xkb_keysym_t keysym = 0;
    TimePoint pressed_at{};
  };

  // The state has the keymap and the modifiers as they are now, and lasts until the next bind().
  virtual xkb_state* current_state() = 0;
  virtual void send(xkb_keycode_t keycode, bool down) = 0;
  // The binding is one of bindings(), and is new or changed.
  virtual void bind(const Binding& binding) = 0;

  const std::vector<Binding>& bindings() const { return bindings_; }

 private:
  // What must be sent before a key, and undone after it.
  using Changes = std::vector<std::pair<xkb_keycode_t, bool>>;

  // Returns false if no key gives the keysym.
  bool press_keysym(Key key);
  std::optional<Changes> changes_to_flip(xkb_state* state, const char* modifier,
                                         xkb_keysym_t its_keysym) const;
  void bind_spare_key(xkb_keysym_t keysym);
  void hold(Key key, xkb_keycode_t keycode);

  HeldKeys<xkb_keycode_t> held_;
  std::vector<Binding> bindings_;
};

}  // namespace framewire
