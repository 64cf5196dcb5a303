#include "capture/input/input_router.hpp"

#include <algorithm>

#include "capture/input/keys.hpp"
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
  if (const auto* key = std::get_if<KeyInput>(&input)) {
    route_key(*key, mapping);
  } else if (const auto* button = std::get_if<ButtonInput>(&input)) {
    route_button(*button, mapping);
  } else if (const auto* pointer = std::get_if<PointerInput>(&input)) {
    move_pointer(pointer->at, mapping);
  } else if (const auto* wheel = std::get_if<WheelInput>(&input)) {
    if (move_pointer(wheel->at, mapping)) injector_->scroll(wheel->notches);
  }
}

void InputRouter::route_key(const KeyInput& input, const PictureMapping& mapping) {
  const auto held = std::ranges::find_if(keys_, [&](Key each) { return is_same_key(each, input.key); });
  if (!input.down) {
    if (held == keys_.end()) return;
    injector_->set_key(*held, false);
    keys_.erase(held);
    return;
  }
  if (input.key.scan_code == 0 && is_lock_keysym(input.key.keysym)) return;
  const std::uint64_t window = mapping.origin.window;
  if (window != 0 && (is_desktop_shortcut(input.key, keys_) || !injector_->has_focus(window))) return;
  if (held == keys_.end()) keys_.push_back(input.key);
  if (window != 0) release_shortcuts();
  injector_->set_key(input.key, true);
}

// A key that is held repeats, so a later Alt would make a shortcut of it.
void InputRouter::release_shortcuts() {
  const std::vector<Key> held = keys_;
  for (const Key key : held) {
    if (!is_control_or_alt(key) && is_desktop_shortcut(key, held)) route_key({key, false}, {});
  }
}

void InputRouter::route_button(const ButtonInput& input, const PictureMapping& mapping) {
  if (input.down == buttons_.contains(input.button)) return;
  // The desktop's own user may have moved the pointer meanwhile.
  const bool is_inside = move_pointer(input.at, mapping);
  if (input.down && !is_inside) return;
  injector_->set_button(input.button, input.down);
  if (input.down) {
    buttons_.insert(input.button);
  } else {
    buttons_.erase(input.button);
  }
}

bool InputRouter::move_pointer(Point in_picture, const PictureMapping& mapping) {
  const auto& [origin, unscaled, scaled] = mapping;
  Point to = origin.corner + rescaled_pixel(in_picture, scaled, unscaled);
  if (origin.window != 0) {
    // A window that is dragged by its title would otherwise add its own movement to the pointer's.
    if (buttons_.empty()) window_corner_ = injector_->corner_of(origin.window);
    if (!window_corner_) return false;
    to = to + *window_corner_;
    if (!injector_->would_get_click(origin.window, to)) return false;
  }
  injector_->move_pointer(to);
  return true;
}

void InputRouter::check_focus(const PictureMapping& mapping) {
  const std::uint64_t window = mapping.origin.window;
  if (window != 0 && !keys_.empty() && !injector_->has_focus(window)) release_keys();
}

void InputRouter::release_all() {
  for (; !buttons_.empty(); buttons_.erase(buttons_.begin())) injector_->set_button(*buttons_.begin(), false);
  release_keys();
}

void InputRouter::release_keys() {
  for (; !keys_.empty(); keys_.pop_back()) injector_->set_key(keys_.back(), false);
}

}  // namespace framewire
