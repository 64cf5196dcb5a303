#include "control/input_router.hpp"

#include <algorithm>

#include "control/keys.hpp"
#include "image/geometry.hpp"

namespace framewire {
namespace {

auto same_key_as(Key key) {
  return [key](Key other) { return is_same_key(other, key); };
}

}  // namespace

InputRouter::~InputRouter() {
  try {
    release_all();
  } catch (const std::exception&) {
    // The desktop is gone, and what was held with it.
  }
}

void InputRouter::route(const Input& input, const PictureMapping& mapping) {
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
  std::vector<Key> held_next = keys_;
  if (!holds(key)) held_next.push_back(key);
  if (const std::optional<SharedPart> part = shared_part(mapping)) {
    if (is_shortcut(key, keys_) || !injector_->would_get_keys(*part)) return;
    if (!holds(key)) release_shortcuts(held_next);
  }
  if (!holds(key)) keys_.push_back(key);
  injector_->set_key(key, true);
}

void InputRouter::route_key_release(Key key, const PictureMapping& mapping) {
  if (!holds(key)) return;
  std::vector<Key> held_next = keys_;
  std::erase_if(held_next, same_key_as(key));
  if (!held_next.empty() && shared_part(mapping)) release_shortcuts(held_next);
  release_key(key);
}

bool InputRouter::is_shortcut(Key key, std::span<const Key> held) {
  return is_desktop_shortcut(key, held) || injector_->is_claimed(key, held);
}

// A key that is held repeats, so a modifier that comes or goes later could make a shortcut of it.
void InputRouter::release_shortcuts(std::span<const Key> held_next) {
  for (const Key key : held_next) {
    if (holds(key) && !is_modifier(key) && is_shortcut(key, held_next)) release_key(key);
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

void InputRouter::release_key(Key key) {
  const auto held = std::ranges::find_if(keys_, same_key_as(key));
  injector_->set_key(*held, false);
  keys_.erase(held);
}

void InputRouter::release_keys() {
  for (; !keys_.empty(); keys_.pop_back()) injector_->set_key(keys_.back(), false);
}

bool InputRouter::holds(Key key) const { return std::ranges::any_of(keys_, same_key_as(key)); }

}  // namespace framewire
