#include "platform/linux/wayland/keyboard.hpp"

#include <control.h>
#include <fmt/format.h>

#include <algorithm>

#include "os/posix/shared_memory.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire::wayland {
namespace {

// Returns an empty text if the seat has no keyboard. Call this just after the seat was bound.
std::string keymap_of_seat(Compositor& compositor, wl_seat* seat) {
  static constexpr wl_seat_listener kSeatListener{
      .capabilities = [](void* data, wl_seat*, std::uint32_t capabilities) {
        if (data) *static_cast<bool*>(data) = (capabilities & WL_SEAT_CAPABILITY_KEYBOARD) != 0;
      }};
  bool has_keyboard = false;
  wl_seat_add_listener(seat, &kSeatListener, &has_keyboard);
  compositor.sync();
  wl_seat_set_user_data(seat, nullptr);
  if (!has_keyboard) return "";

  // With no surface to focus, no other event comes.
  static constexpr wl_keyboard_listener kKeyboardListener{
      .keymap = [](void* data, wl_keyboard*, std::uint32_t, int file, std::uint32_t size_bytes) {
        const Descriptor owner(file);
        std::string& text = *static_cast<std::string*>(data);
        text.resize(size_bytes);
        text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), 0), 0));
      }};
  std::string text;
  const Proxy<wl_keyboard> keyboard = own(wl_seat_get_keyboard(seat), wl_keyboard_destroy);
  wl_keyboard_add_listener(keyboard.get(), &kKeyboardListener, &text);
  compositor.sync();
  return text.substr(0, text.find('\0'));
}

std::string default_keymap(xkb_context* context) {
  const XkbKeymap keymap(xkb_keymap_new_from_names(context, nullptr, XKB_KEYMAP_COMPILE_NO_FLAGS));
  const Handle<char, std::free> text(
      keymap ? xkb_keymap_get_as_string(keymap.get(), XKB_KEYMAP_FORMAT_TEXT_V1) : nullptr);
  if (!text) throw unavailable("there is no keyboard layout: check XKB_DEFAULT_LAYOUT");
  return text.get();
}

}  // namespace

VirtualKeyboard::VirtualKeyboard(Compositor& compositor, wl_seat* seat)
    : unchanged_keymap_(keymap_of_seat(compositor, seat)) {
  if (unchanged_keymap_.empty()) unchanged_keymap_ = default_keymap(context_.get());
  const auto manager =
      compositor.bind(zwp_virtual_keyboard_manager_v1_interface, 1, zwp_virtual_keyboard_manager_v1_destroy);
  device_ = own(zwp_virtual_keyboard_manager_v1_create_virtual_keyboard(manager.get(), seat),
                zwp_virtual_keyboard_v1_destroy);
  use_keymap(unchanged_keymap_);
}

void VirtualKeyboard::send(xkb_keycode_t keycode, bool down) {
  zwp_virtual_keyboard_v1_key(device_.get(), now_ms(), keycode - kEvdevOffset, down ? 1 : 0);
  std::erase(down_, keycode);
  if (down) down_.push_back(keycode);
  if (xkb_state_update_key(state_.get(), keycode, down ? XKB_KEY_DOWN : XKB_KEY_UP) != 0) send_modifiers();
}

void VirtualKeyboard::bind(const Binding& /*binding*/) {
  std::string keys;
  for (const Binding& binding : bindings()) {
    keys += fmt::format("key <{}> {{ [ {:#x} ] }};",
                        xkb_keymap_key_get_name(xkb_state_get_keymap(state_.get()), binding.keycode),
                        binding.keysym);
  }
  std::string text = unchanged_keymap_;
  const std::size_t opening = text.find('{', text.find("xkb_symbols"));
  if (opening != std::string::npos) use_keymap(text.insert(opening + 1, keys));
}

void VirtualKeyboard::use_keymap(const std::string& text) {
  const XkbKeymap keymap(xkb_keymap_new_from_string(context_.get(), text.c_str(), XKB_KEYMAP_FORMAT_TEXT_V1,
                                                    XKB_KEYMAP_COMPILE_NO_FLAGS));
  XkbState state(keymap ? xkb_state_new(keymap.get()) : nullptr);
  if (!state) throw unavailable("the keyboard's layout cannot be read");
  if (state_) {
    xkb_state_update_mask(state.get(), 0, 0, xkb_state_serialize_mods(state_.get(), XKB_STATE_MODS_LOCKED), 0,
                          0, xkb_state_serialize_layout(state_.get(), XKB_STATE_LAYOUT_LOCKED));
  } else {
    // A new keyboard starts with no lock on, and people expect digits from the keypad.
    xkb_state_update_mask(state.get(), 0, 0, 1U << xkb_keymap_mod_get_index(keymap.get(), XKB_MOD_NAME_NUM),
                          0, 0, 0);
  }
  state_ = std::move(state);
  for (const xkb_keycode_t keycode : down_) xkb_state_update_key(state_.get(), keycode, XKB_KEY_DOWN);

  SharedMemory memory(text.size() + 1);
  std::ranges::copy(text, memory.data());
  zwp_virtual_keyboard_v1_keymap(device_.get(), WL_KEYBOARD_KEYMAP_FORMAT_XKB_V1, memory.take_file().get(),
                                 text.size() + 1);
  send_modifiers();
}

void VirtualKeyboard::send_modifiers() {
  xkb_state* const state = state_.get();
  zwp_virtual_keyboard_v1_modifiers(device_.get(), xkb_state_serialize_mods(state, XKB_STATE_MODS_DEPRESSED),
                                    xkb_state_serialize_mods(state, XKB_STATE_MODS_LATCHED),
                                    xkb_state_serialize_mods(state, XKB_STATE_MODS_LOCKED),
                                    xkb_state_serialize_layout(state, XKB_STATE_LAYOUT_EFFECTIVE));
}

}  // namespace framewire::wayland
