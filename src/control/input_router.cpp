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

bool InputRouter::route(const Input& input, const PictureMapping& mapping) {
  assert(area(mapping.unscaled) > 0 && area(mapping.scaled) > 0);
  if (const auto* key = std::get_if<KeyInput>(&input)) {
    if (key->down) return route_key_press(key->key, mapping);
    route_key_release(key->key, mapping);
  } else if (const auto* button = std::get_if<ButtonInput>(&input)) {
    return route_button(*button, mapping);
  } else if (const auto* pointer = std::get_if<PointerInput>(&input)) {
    return move_pointer(pointer->at, mapping);
  } else if (const auto* motion = std::get_if<MotionInput>(&input)) {
    move_pointer_by(motion->distance, mapping);
  } else if (const auto* wheel = std::get_if<WheelInput>(&input)) {
    const bool is_inside = wheel->is_relative ? is_pointer_inside(mapping) : move_pointer(wheel->at, mapping);
    if (!is_inside || !may_click(mapping, std::nullopt)) return false;
    injector_->scroll(wheel->notches);
  } else if (const auto* stop = std::get_if<RepeatStopInput>(&input)) {
    stop_repeat(stop->key);
  }
  return true;
}

void InputRouter::expect(std::span<const Input> inputs) {
  std::vector<std::uint32_t> keysyms;
  for (const Input& input : inputs) {
    const auto* key = std::get_if<KeyInput>(&input);
    if (key && key->down && key->key.scan_code == 0) keysyms.push_back(key->key.keysym);
  }
  injector_->expect_keysyms(keysyms);
  is_in_run_ = !inputs.empty();
  known_whole_desktop_.reset();
}

bool InputRouter::route_key_press(Key given, const PictureMapping& mapping) {
  const std::optional<SharedPart> part = shared_part(mapping);
  if (part && !injector_->would_get_keys(*part)) return false;
  injector_->prepare_for_key();
  if (!given_keys_.holds(given)) {
    const std::optional<Key> for_desktop = key_for_desktop(given);
    if (!for_desktop) return true;
    if (for_desktop->scan_code == 0 && !injector_->can_type(for_desktop->keysym)) return false;
    given_keys_.add(given, *for_desktop);
  }
  const Key key = *given_keys_.code_of(given);
  const bool is_repeat = keys_.holds(key);
  if (part) {
    if (is_shortcut(key, keys_.keys())) return false;
    if (!is_repeat) {
      HeldKeys<> held_next = keys_;
      held_next.add(key);
      release_shortcuts(held_next.keys());
    }
  }
  if (is_repeat) {
    injector_->repeat_key(key);
  } else {
    // A press that throws may still have reached the desktop, so the key counts as down beforehand.
    keys_.add(key);
    injector_->press_key(key);
  }
  return true;
}

// The result is pressed by its place if it has one, so the rules for shortcuts judge what is really pressed.
std::optional<Key> InputRouter::key_for_desktop(Key given) {
  if (given.scan_code != 0 && given.layout != KeyLayout::kNone) {
    if (const auto lock = lock_shown_by(given, keys_.keys())) injector_->set_lock(*lock);
  }
  if (given.scan_code != 0 && (given.layout != KeyLayout::kOwn || given.keysym == 0)) return given;
  if (given.scan_code != 0) {
    // The keysym of the next key shows what AltGr has done.
    if (is_alt_gr_keysym(given.keysym)) return std::nullopt;
    // Layouts for other scripts keep the shortcuts in the places of the Latin keys.
    if (begins_shortcut(keys_.keys()) && is_national_keysym(given.keysym)) return given;
    if (injector_->gives_keysym(given)) return given;
  }
  return is_lock_keysym(given.keysym) ? std::nullopt : std::optional(Key{.keysym = given.keysym});
}

void InputRouter::route_key_release(Key given, const PictureMapping& mapping) {
  const std::optional<Key> key = given_keys_.code_of(given);
  if (!key) return;
  given_keys_.remove(given);
  if (!keys_.holds(*key)) return;
  HeldKeys<> held_next = keys_;
  held_next.remove(*key);
  if (!held_next.empty() && shared_part(mapping)) release_shortcuts(held_next.keys());
  if (keys_.holds(*key)) release_key(*key);
}

void InputRouter::stop_repeat(Key given) {
  const std::optional<Key> key = given_keys_.code_of(given);
  if (key && keys_.holds(*key) && !injector_->stop_repeat(*key)) release_key(*key);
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

bool InputRouter::route_button(const ButtonInput& input, const PictureMapping& mapping) {
  if (input.down == buttons_.contains(input.button)) return true;
  // The desktop's own user may have moved the pointer meanwhile.
  const bool is_inside = input.is_relative ? is_pointer_inside(mapping) : move_pointer(input.at, mapping);
  if (input.down && !(is_inside && may_click(mapping, input.button))) return false;
  injector_->set_button(input.button, input.down);
  if (input.down) {
    buttons_.insert(input.button);
  } else {
    buttons_.erase(input.button);
  }
  return true;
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

// A game may hold the pointer at its window's edge and still read the distance. So a move over the edge first
// goes one pixel beyond, and goes on only if the pointer has stayed inside.
void InputRouter::move_pointer_by(Point distance, const PictureMapping& mapping) {
  if (!shared_part(mapping)) return injector_->move_pointer_by(distance);
  const Point middle{mapping.scaled.width / 2, mapping.scaled.height / 2};
  if (!is_pointer_inside(mapping) && !move_pointer(middle, mapping)) return;
  const std::optional<Point> before = injector_->pointer_place();
  const std::optional<Rect> shared = area_on_desktop(mapping);
  if (!before || !shared) return;
  const Point goal = *before + distance;
  const Point first_part = Point{std::clamp(goal.x, shared->x - 1, shared->right()),
                                 std::clamp(goal.y, shared->y - 1, shared->bottom())} -
                           *before;
  for (const Point part : {first_part, distance - first_part}) {
    if (part == Point{}) continue;
    injector_->move_pointer_by(part);
    if (!is_pointer_inside(mapping)) return injector_->move_pointer(*before);
  }
}

std::optional<Rect> InputRouter::area_on_desktop(const PictureMapping& mapping) {
  const PictureOrigin& origin = mapping.origin;
  const std::optional<Point> corner = origin.window != 0 ? injector_->corner_of(origin.window) : Point{};
  return corner ? std::optional(rect_at(*corner + origin.corner, mapping.unscaled)) : std::nullopt;
}

bool InputRouter::is_pointer_inside(const PictureMapping& mapping) {
  if (!shared_part(mapping)) return true;
  const std::optional<Point> at = injector_->pointer_place();
  const std::optional<Rect> shared = area_on_desktop(mapping);
  return at && shared && contains(*shared, rect_at(*at, {1, 1})) &&
         (mapping.origin.window == 0 || injector_->is_on_top(mapping.origin.window, *at));
}

std::optional<SharedPart> InputRouter::shared_part(const PictureMapping& mapping) {
  if (mapping.origin.window != 0) return SharedPart{.window = mapping.origin.window};
  const Rect shared = rect_at(mapping.origin.corner, mapping.unscaled);
  if (mapping.shares_any_monitor || shared == known_whole_desktop_) return std::nullopt;
  if (injector_->is_whole_desktop(shared)) {
    if (is_in_run_) known_whole_desktop_ = shared;
    return std::nullopt;
  }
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
  given_keys_ = {};
  while (!keys_.empty()) release_key(keys_.keys().back());
}

}  // namespace framewire
