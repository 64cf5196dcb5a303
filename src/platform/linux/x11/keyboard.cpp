#include "platform/linux/x11/keyboard.hpp"

#include <xcb/xtest.h>
#include <xkbcommon/xkbcommon-x11.h>

#include <algorithm>

#include "platform/linux/common/failure.hpp"
#include "platform/linux/x11/window_tree.hpp"
#include "platform/linux/x11/xkb.hpp"

namespace framewire::x11 {
namespace {

// No key of the kernel's has this code, so no layout gives it a meaning.
constexpr xkb_keycode_t kMeaninglessKeycode = 8;
constexpr Duration kPingTimeout = 2s;

bool begins_composition(xkb_keysym_t keysym) {
  return keysym == XKB_KEY_Multi_key || (keysym >= XKB_KEY_dead_grave && keysym <= XKB_KEY_dead_greek);
}

}  // namespace

XtestKeyboard::XtestKeyboard(const Display& display, const std::stop_token& stop)
    : display_(display), waiter_(stop) {
  if (xkb_x11_setup_xkb_extension(display.get(), XKB_X11_MIN_MAJOR_XKB_VERSION, XKB_X11_MIN_MINOR_XKB_VERSION,
                                  XKB_X11_SETUP_XKB_EXTENSION_NO_FLAGS, nullptr, nullptr, &xkb_event_,
                                  nullptr) != 0) {
    device_ = xkb_x11_get_core_keyboard_device_id(display.get());
  }
  if (device_ < 0) throw unavailable("this X server lacks XKB");
  constexpr std::uint16_t kEvents = XCB_XKB_EVENT_TYPE_NEW_KEYBOARD_NOTIFY | XCB_XKB_EVENT_TYPE_MAP_NOTIFY;
  constexpr std::uint16_t kAllMapParts = 0xff;
  xcb_xkb_select_events(display.get(), XCB_XKB_ID_USE_CORE_KBD, kEvents, 0, kEvents, kAllMapParts,
                        kAllMapParts, nullptr);
}

XtestKeyboard::~XtestKeyboard() {
  if (last_spare_press() == TimePoint{}) return;
  try {
    await_reading(last_spare_press());
    clear_spare_keys();
  } catch (const Error&) {
    // The server is gone, and its keymap with it.
  }
}

void XtestKeyboard::clear_spare_keys() {
  for (const xkb_keycode_t keycode : SpareKeys::bound_keys(xkb_state_get_keymap(current_state())))
    set_keysyms(keycode, 0, {});
}

// The server repeats only the key that was pressed last, until that key is released.
bool XtestKeyboard::stop_repeat(Key key) {
  const std::optional<xkb_keycode_t> keycode = held_keycode(key);
  if (!keycode) return true;
  // Any other key would end the composition.
  if (begins_composition(xkb_state_key_get_one_sym(current_state(), *keycode))) return false;
  send(kMeaninglessKeycode, true);
  send(kMeaninglessKeycode, false);
  kept_from_repeating_.insert(*keycode);
  return true;
}

void XtestKeyboard::repeat(Key key) {
  const std::optional<xkb_keycode_t> keycode = held_keycode(key);
  if (!keycode) return press(key);
  if (!kept_from_repeating_.contains(*keycode)) return;
  send(*keycode, false);
  send(*keycode, true);
}

void XtestKeyboard::read_events() {
  while (const Owned<xcb_generic_event_t> event{xcb_poll_for_event(display_.get())}) {
    if (type_of(*event) == xkb_event_) keymap_.reset();
    const auto* message = event_as<xcb_client_message_event_t>(*event, XCB_CLIENT_MESSAGE);
    if (message && message->data.data32[0] == ping_ && message->data.data32[1] == last_ping_)
      awaits_answer_ = false;
  }
}

// The user can change the layout at any moment.
xkb_state* XtestKeyboard::current_state() {
  display_.sync();
  read_events();
  if (!keymap_) {
    keymap_.reset(
        xkb_x11_keymap_new_from_device(context_.get(), display_.get(), device_, XKB_KEYMAP_COMPILE_NO_FLAGS));
  }
  state_.reset(keymap_ ? xkb_x11_state_new_from_device(keymap_.get(), display_.get(), device_) : nullptr);
  if (!state_) throw lost("the X server does not tell its keyboard's layout");
  return state_.get();
}

void XtestKeyboard::send(xkb_keycode_t keycode, bool down) {
  kept_from_repeating_.erase(keycode);
  xcb_test_fake_input(display_.get(), down ? XCB_KEY_PRESS : XCB_KEY_RELEASE, keycode, XCB_CURRENT_TIME,
                      XCB_NONE, 0, 0, 0);
}

void XtestKeyboard::bind(const SpareKeys::Keys& keys) {
  const std::optional<std::uint8_t> type_index = index_of_spare_key_type();
  if (!type_index) throw Error("the keyboard's layout lacks a symbol, and has no room for more");
  // A window manager that moves a window may hold the server, until this thread sends the input that ends the
  // move.
  const bool grabs_server = !is_grabbed(display_, Device::kPointer, unmapped_);
  if (grabs_server) xcb_grab_server(display_.get());
  announce_change_of_all_keys();
  for (const auto& [keycode, keysyms] : keys) set_keysyms(keycode, *type_index, keysyms);
  if (grabs_server) xcb_ungrab_server(display_.get());
}

// The server tells of each changed key by itself. While Xlib fetches the first of them, it forgets those that
// it is told of meanwhile, and Tk looks up a press before it gets round to their events. After this event,
// the focused program fetches all keys at once, which it can do only when the server's grab has ended.
void XtestKeyboard::announce_change_of_all_keys() {
  const xcb_setup_t* const setup = xcb_get_setup(display_.get());
  display_.send_event(XCB_SEND_EVENT_DEST_ITEM_FOCUS,
                      xcb_mapping_notify_event_t{
                          .response_type = XCB_MAPPING_NOTIFY,
                          .request = XCB_MAPPING_KEYBOARD,
                          .first_keycode = setup->min_keycode,
                          .count = static_cast<std::uint8_t>(setup->max_keycode - setup->min_keycode + 1)});
}

std::optional<std::uint8_t> XtestKeyboard::index_of_spare_key_type() const {
  const auto names = display_.reply(
      xcb_xkb_get_names_reply,
      xcb_xkb_get_names(display_.get(), XCB_XKB_ID_USE_CORE_KBD, XCB_XKB_NAME_DETAIL_KEY_TYPE_NAMES));
  if (!names) return std::nullopt;
  const std::span types(static_cast<const xcb_atom_t*>(xcb_xkb_get_names_value_list(names.get())),
                        names->nTypes);
  const auto found = std::ranges::find(types, display_.atom(SpareKeys::kKeyType));
  return found == types.end() ? std::nullopt
                              : std::optional(static_cast<std::uint8_t>(found - types.begin()));
}

void XtestKeyboard::set_keysyms(xkb_keycode_t keycode, std::uint8_t type_index,
                                std::span<const xkb_keysym_t> keysyms) {
  const auto count = static_cast<std::uint8_t>(keysyms.size());
  struct {
    xcb_xkb_key_sym_map_t header;
    std::array<xcb_keysym_t, SpareKeys::kLevelCount> keysyms;
  } key{{.kt_index = {type_index}, .groupInfo = count > 0, .width = count, .nSyms = count}, {}};
  std::ranges::copy(keysyms, key.keysyms.begin());
  const xcb_setup_t* const setup = xcb_get_setup(display_.get());
  // The zeros stand for the parts of the keymap that stay as they are.
  xcb_xkb_set_map(display_.get(), XCB_XKB_ID_USE_CORE_KBD, XCB_XKB_MAP_PART_KEY_SYMS, 0, setup->min_keycode,
                  setup->max_keycode, 0, 0, keycode, 1, count, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
                  &key);
}

void XtestKeyboard::lock_level_modifiers(xkb_mod_mask_t modifiers) {
  xcb_xkb_latch_lock_state(display_.get(), XCB_XKB_ID_USE_CORE_KBD, SpareKeys::kModifiersSetForTap, modifiers,
                           0, 0, 0, 0, 0);
}

void XtestKeyboard::await_reading(TimePoint pressed_at) {
  if (!ping_focused_window()) XkbKeyboard::await_reading(pressed_at);
}

// A program answers a ping only once it has handled the events before. The answer goes to the root window.
bool XtestKeyboard::ping_focused_window() {
  xcb_connection_t* const c = display_.get();
  const auto focus = display_.reply(xcb_get_input_focus_reply, xcb_get_input_focus(c));
  const std::vector<xcb_window_t> windows = ancestry(display_, focus ? focus->focus : XCB_NONE);
  const auto window = std::ranges::find_if(windows, [&](xcb_window_t each) {
    return std::ranges::count(id_list(display_, each, protocols_), ping_) > 0;
  });
  if (window == windows.end()) return false;

  const auto select_root_events = [&](std::uint32_t mask) {
    xcb_change_window_attributes(c, display_.root(), XCB_CW_EVENT_MASK, &mask);
    xcb_flush(c);
  };
  select_root_events(XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY);
  const xcb_client_message_event_t message{.response_type = XCB_CLIENT_MESSAGE,
                                           .format = 32,
                                           .window = *window,
                                           .type = protocols_,
                                           .data = {.data32 = {ping_, ++last_ping_, *window}}};
  display_.send_event(*window, message);
  awaits_answer_ = true;
  display_.sync();
  const TimePoint deadline = Clock::now() + kPingTimeout;
  do {
    read_events();
    display_.check_connection();
  } while (awaits_answer_ && Clock::now() < deadline && waiter_.wait(deadline, display_.socket()));
  select_root_events(XCB_EVENT_MASK_NO_EVENT);
  return !awaits_answer_;
}

}  // namespace framewire::x11
