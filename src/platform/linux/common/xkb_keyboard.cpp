#include "platform/linux/common/xkb_keyboard.hpp"

#include <boost/range/adaptor/reversed.hpp>
#include <boost/range/irange.hpp>

#include <algorithm>

#include "framewire/error.hpp"
#include "os/timer.hpp"
#include "platform/linux/common/key_codes.hpp"

namespace framewire {
namespace {

// X11 programs know no higher keycode, under Wayland too.
constexpr xkb_keycode_t kLastKeycode = 255;
constexpr const char* kAltGrModifier = "Mod5";
// A program looks a key's meaning up only when it gets round to the press.
constexpr Duration kTimeToReadPress = 200ms;

auto all_keycodes() { return boost::irange(XkbKeyboard::kEvdevOffset + 1, kLastKeycode + 1); }

xkb_mod_mask_t mask_of(xkb_state* state, const char* modifier) {
  return xkb_mod_mask_t{1} << xkb_keymap_mod_get_index(xkb_state_get_keymap(state), modifier);
}

// A new state with the same keymap and layout, and just these modifiers.
XkbState state_with(xkb_state* state, xkb_mod_mask_t modifiers) {
  XkbState result(xkb_state_new(xkb_state_get_keymap(state)));
  if (!result) throw std::bad_alloc();
  xkb_state_update_mask(result.get(), modifiers, 0, 0, 0, 0,
                        xkb_state_serialize_layout(state, XKB_STATE_LAYOUT_EFFECTIVE));
  return result;
}

// The key that gives the keysym in the state's layout, with just these modifiers.
std::optional<xkb_keycode_t> key_for(xkb_keysym_t keysym, xkb_state* state, xkb_mod_mask_t modifiers) {
  const XkbState trial = state_with(state, modifiers);
  // Many characters have two keysyms: an old one, and one made from the code point.
  const std::uint32_t character = keysym >= 0x01000000 || keysym < 0xfe00 ? xkb_keysym_to_utf32(keysym) : 0;
  for (const xkb_keycode_t keycode : all_keycodes()) {
    const xkb_keysym_t given = xkb_state_key_get_one_sym(trial.get(), keycode);
    if (given == keysym || (character != 0 && xkb_keysym_to_utf32(given) == character)) return keycode;
  }
  return std::nullopt;
}

// Shift with Tab, Alt or an arrow is meant as it is, although it changes the keysym.
bool is_function_keysym(xkb_keysym_t keysym) {
  const bool is_on_keypad = keysym >= XKB_KEY_KP_Space && keysym <= XKB_KEY_KP_Equal;
  return keysym == XKB_KEY_ISO_Level3_Shift || (keysym >> 8 == 0xff && !is_on_keypad);
}

// The modifiers that the key sets by itself while it is down, in the state's layout.
xkb_mod_mask_t modifiers_set_by(xkb_keycode_t keycode, xkb_state* state) {
  const XkbState alone = state_with(state, 0);
  xkb_state_update_key(alone.get(), keycode, XKB_KEY_DOWN);
  return xkb_state_serialize_mods(alone.get(), XKB_STATE_MODS_EFFECTIVE);
}

// This function looks for a keysym in the same order as XkbKeyboard::press_keysym().
std::optional<XkbKeyboard::Chord> chord_for(Key key, xkb_state* state, xkb_mod_mask_t modifiers) {
  using Chord = XkbKeyboard::Chord;
  if (const int code = evdev_code_of(key.scan_code); code != 0)
    return Chord{code + XkbKeyboard::kEvdevOffset, modifiers};
  if (key.keysym == XKB_KEY_NoSymbol) return std::nullopt;
  if (is_function_keysym(key.keysym)) {
    if (const auto keycode = key_for(key.keysym, state, 0)) return Chord{*keycode, modifiers};
  }
  const xkb_mod_mask_t shift = mask_of(state, XKB_MOD_NAME_SHIFT);
  const xkb_mod_mask_t alt_gr = mask_of(state, kAltGrModifier);
  for (const xkb_mod_mask_t flipped : {0U, shift, alt_gr, shift | alt_gr}) {
    if (const auto keycode = key_for(key.keysym, state, modifiers ^ flipped))
      return Chord{*keycode, modifiers ^ flipped};
  }
  return std::nullopt;
}

}  // namespace

XkbContext make_xkb_context() {
  XkbContext context(xkb_context_new(XKB_CONTEXT_NO_FLAGS));
  if (!context) throw Error("XKB's keyboard layouts are not installed");
  xkb_context_set_log_fn(context.get(), [](xkb_context*, xkb_log_level, const char*, va_list) {});
  return context;
}

std::optional<XkbKeyboard::Chord> XkbKeyboard::chord_of(Key key, std::span<const Key> held) {
  xkb_state* const state = current_state();
  xkb_mod_mask_t modifiers = xkb_state_serialize_mods(state, XKB_STATE_MODS_EFFECTIVE);
  for (const xkb_keycode_t keycode : held_.codes()) modifiers &= ~modifiers_set_by(keycode, state);
  for (const Key other : held) {
    if (is_same_key(other, key)) continue;
    if (const auto chord = chord_for(other, state, 0)) modifiers |= modifiers_set_by(chord->keycode, state);
  }
  return chord_for(key, state, modifiers);
}

void XkbKeyboard::press(Key key) {
  if (held_.holds(key)) return;
  if (const int code = evdev_code_of(key.scan_code); code != 0) return hold(key, code + kEvdevOffset);
  if (key.keysym == XKB_KEY_NoSymbol || press_keysym(key)) return;
  bind_spare_key(key.keysym);
  // Caps Lock makes a capital of the new key.
  if (!press_keysym(key)) press_keysym({.keysym = xkb_keysym_to_upper(key.keysym)});
}

void XkbKeyboard::release(Key key) {
  const std::optional<xkb_keycode_t> keycode = held_.code_of(key);
  if (!keycode) return;
  send(*keycode, false);
  held_.remove(key);
}

void XkbKeyboard::hold(Key key, xkb_keycode_t keycode) {
  send(keycode, true);
  held_.add(key, keycode);
}

bool XkbKeyboard::press_keysym(Key key) {
  xkb_state* const state = current_state();
  if (is_function_keysym(key.keysym)) {
    const std::optional<xkb_keycode_t> keycode = key_for(key.keysym, state, 0);
    if (keycode) hold(key, *keycode);
    if (keycode) return true;
  }
  const xkb_mod_mask_t modifiers = xkb_state_serialize_mods(state, XKB_STATE_MODS_EFFECTIVE);
  for (const auto& [flips_shift, flips_alt_gr] :
       {std::pair{false, false}, {true, false}, {false, true}, {true, true}}) {
    const xkb_mod_mask_t flipped = (flips_shift ? mask_of(state, XKB_MOD_NAME_SHIFT) : 0) |
                                   (flips_alt_gr ? mask_of(state, kAltGrModifier) : 0);
    const std::optional<xkb_keycode_t> keycode = key_for(key.keysym, state, modifiers ^ flipped);
    if (!keycode) continue;
    auto changes = flips_shift ? changes_to_flip(state, XKB_MOD_NAME_SHIFT, XKB_KEY_Shift_L) : Changes{};
    const auto more =
        flips_alt_gr ? changes_to_flip(state, kAltGrModifier, XKB_KEY_ISO_Level3_Shift) : Changes{};
    if (!changes || !more) continue;
    changes->insert(changes->end(), more->begin(), more->end());

    const auto binding = std::ranges::find(bindings_, *keycode, &Binding::keycode);
    if (binding != bindings_.end()) binding->pressed_at = Clock::now();
    if (changes->empty() && binding == bindings_.end()) {
      hold(key, *keycode);
      return true;
    }
    // The key is only tapped, since a held key would repeat with another meaning.
    for (const auto& [modifier_key, down] : *changes) send(modifier_key, down);
    send(*keycode, true);
    send(*keycode, false);
    for (const auto& [modifier_key, down] : boost::adaptors::reverse(*changes)) send(modifier_key, !down);
    return true;
  }
  return false;
}

// Returns nothing if the modifier cannot be flipped, as when the desktop's own user holds it.
std::optional<XkbKeyboard::Changes> XkbKeyboard::changes_to_flip(xkb_state* state, const char* modifier,
                                                                 xkb_keysym_t its_keysym) const {
  const xkb_mod_mask_t mask = mask_of(state, modifier);
  Changes changes;
  if ((xkb_state_serialize_mods(state, XKB_STATE_MODS_EFFECTIVE) & mask) == 0) {
    if (const std::optional<xkb_keycode_t> keycode = key_for(its_keysym, state, 0))
      changes.emplace_back(*keycode, true);
  } else {
    for (const xkb_keycode_t keycode : held_.codes()) {
      if ((modifiers_set_by(keycode, state) & mask) != 0) changes.emplace_back(keycode, false);
    }
  }
  return changes.empty() ? std::nullopt : std::optional(changes);
}

void XkbKeyboard::bind_spare_key(xkb_keysym_t keysym) {
  xkb_keymap* const keymap = xkb_state_get_keymap(current_state());
  const auto is_spare = [&](xkb_keycode_t keycode) {
    return xkb_keymap_key_get_name(keymap, keycode) && xkb_keymap_num_layouts_for_key(keymap, keycode) == 0 &&
           std::ranges::count(bindings_, keycode, &Binding::keycode) == 0;
  };
  const auto keycodes = all_keycodes();
  if (const auto spare = std::find_if(keycodes.begin(), keycodes.end(), is_spare); spare != keycodes.end()) {
    bindings_.push_back({.keycode = *spare});
  }
  if (bindings_.empty()) return;
  Binding& oldest = *std::ranges::min_element(bindings_, {}, &Binding::pressed_at);
  sleep_until(oldest.pressed_at + kTimeToReadPress);
  oldest.keysym = keysym;
  bind(oldest);
}

}  // namespace framewire
