#include "control/input_router.hpp"

#include <cassert>

#include "control/keys.hpp"
#include "image/geometry.hpp"

namespace framewire {

InputRouter::~InputRouter() {
  try {
    release_all();
  } catch (const std::exception&) {
    // The desktop is gone, and what was held with it.
  }
}

void InputRouter::route(const Input& input, const PictureMapping& mapping) {
  assert(area(mapping.unscaled) > 0 && area(mapping.scaled) > 0);
  if (const auto* key = std::get_if<KeyInput>(&input)) {
    key->down ? route_key_press(key->key, mapping) : route_key_release(key->key, mapping);
  } else if (const auto* button = std::get_if<ButtonInput>(&input)) {
    route_button(*button, mapping);
  } else if (const auto* pointer = std::get_if<PointerInput>(&input)) {
    move_pointer(pointer->at, mapping);
  } else if (const auto* wheel = std::get_if<WheelInput>(&input)) {
    if (move_pointer(wheel->at, mapping) && may_click(mapping, std::nullopt))
      injector_->scroll(wheel->notches);
  }
}

void InputRouter::route_key_press(Key key, const PictureMapping& mapping) {
  if (key.scan_code == 0 && is_lock_keysym(key.keysym)) return;
  const bool is_repeat = keys_.holds(key);
  if (const std::optional<SharedPart> part = shared_part(mapping)) {
    if (is_shortcut(key, keys_.keys()) || !injector_->would_get_keys(*part)) return;
    if (!is_repeat) {
      HeldKeys<> held_next = keys_;
      held_next.add(key);
      release_shortcuts(held_next.keys());
    }
  }
  injector_->prepare_for_key();
  if (is_repeat) return injector_->repeat_key(key);
  // A press that throws may still have reached the desktop, so the key counts as down beforehand.
  keys_.add(key);
  injector_->press_key(key);
}

void InputRouter::route_key_release(Key key, const PictureMapping& mapping) {
  if (!keys_.holds(key)) return;
  HeldKeys<> held_next = keys_;
  held_next.remove(key);
  if (!held_next.empty() && shared_part(mapping)) release_shortcuts(held_next.keys());
  release_key(key);
}

bool InputRouter::is_shortcut(Key key, std::span<const Key> held) {
  return is_desktop_shortcut(key, held) || injector_->is_claimed(key, held);
}

// A key that is held repeats, so a modifier that comes or goes later could make a shortcut of it.
void InputRouter::release_shortcuts(std::span<const Key> held_next) {
  for (const Key key : held_next) {
    if (keys_.holds(key) && !is_modifier(key) && is_shortcut(key, held_next)) release_key(key);
  }
}

void InputRouter::route_button(const ButtonInput& input, const PictureMapping& mapping) {
  if (input.down == buttons_.contains(input.button)) return;
  // The desktop's own user may have moved the pointer meanwhile.
  const bool is_inside = move_pointer(input.at, mapping);
  if (input.down && !(is_inside && may_click(mapping, input.button))) return;
  injector_->set_button(input.button, input.down);
  if (input.down) {
    buttons_.insert(input.button);
  } else {
    buttons_.erase(input.button);
  }
}

bool InputRouter::move_pointer(Point in_picture, const PictureMapping& mapping) {
  const PictureOrigin& origin = mapping.origin;
  Point to = origin.corner + rescaled_pixel(in_picture, mapping.scaled, mapping.unscaled);
  if (origin.window != 0) {
    // A window that is dragged by its title would otherwise add its own movement to the pointer's.
    if (buttons_.empty()) window_corner_ = injector_->corner_of(origin.window);
    if (!window_corner_) return false;
    to = to + *window_corner_;
    if (!injector_->is_on_top(origin.window, to)) return false;
  }
  injector_->move_pointer(to);
  return true;
}

std::optional<SharedPart> InputRouter::shared_part(const PictureMapping& mapping) {
  if (mapping.origin.window != 0) return SharedPart{.window = mapping.origin.window};
  const Rect shared = rect_at(mapping.origin.corner, mapping.unscaled);
  if (injector_->is_whole_desktop(shared)) return std::nullopt;
  return SharedPart{.area = shared, .shows_locker = mapping.shown_lock && mapping.shown_lock->is_locked()};
}

bool InputRouter::may_click(const PictureMapping& mapping, std::optional<MouseButton> button) {
  const std::optional<SharedPart> part = shared_part(mapping);
  return !part || injector_->would_get_click(*part, button);
}

void InputRouter::check_focus(const PictureMapping& mapping) {
  if (keys_.empty()) return;
  const std::optional<SharedPart> part = shared_part(mapping);
  if (part && !injector_->would_get_keys(*part)) release_keys();
}

void InputRouter::release_all() {
  for (; !buttons_.empty(); buttons_.erase(buttons_.begin())) injector_->set_button(*buttons_.begin(), false);
  release_keys();
}

// A release that throws may not have reached the desktop, so the key counts as down until it has succeeded.
void InputRouter::release_key(Key key) {
  HeldKeys<> held_next = keys_;
  injector_->release_key(held_next.remove(key));
  keys_ = std::move(held_next);
}

void InputRouter::release_keys() {
  while (!keys_.empty()) release_key(keys_.keys().back());
}

}  // namespace framewire
