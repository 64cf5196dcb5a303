#pragma once

#include <set>

#include "control/held_keys.hpp"
#include "control/injector.hpp"
#include "feed/input.hpp"
#include "lock/screen_lock.hpp"

namespace framewire {

// How a picture's pixels lie on the desktop.
struct PictureMapping {
  PictureOrigin origin;
  Size unscaled;
  Size scaled;
  std::shared_ptr<const ScreenLock> shown_lock{};  // null unless the viewer may unlock the screen
  bool shares_any_monitor = false;                 // a viewer may see every monitor, so input is not confined
};

// Passes input to an injector only where it stays within what is shared, and knows what is held there. It is
// all policy, and knows no OS. It throws what the injector throws.
class InputRouter {
 public:
  explicit InputRouter(std::unique_ptr<Injector> injector) : injector_(std::move(injector)) {}
  InputRouter(const InputRouter&) = delete;
  InputRouter& operator=(const InputRouter&) = delete;
  ~InputRouter();

  // Returns false if the input was refused, which a release never is.
  bool route(const Input& input, const PictureMapping& mapping);
  // Tells which inputs are about to be routed. A call with none ends such a run.
  void expect(std::span<const Input> inputs);
  // A key that is held goes on repeating, also in another window that has taken the focus.
  void check_focus(const PictureMapping& mapping);
  bool is_blocked() { return injector_->is_blocked(); }
  void release_all();
  bool holds_anything() const { return !keys_.empty() || !buttons_.empty(); }

 private:
  bool route_key_press(Key given, const PictureMapping& mapping);
  // Nothing if the desktop is not to get the key.
  std::optional<Key> key_for_desktop(Key given);
  void route_key_release(Key given, const PictureMapping& mapping);
  void stop_repeat(Key given);
  bool route_button(const ButtonInput& input, const PictureMapping& mapping);
  // Returns false if the pointer cannot go there.
  bool move_pointer(Point in_picture, const PictureMapping& mapping);
  void move_pointer_by(Point distance, const PictureMapping& mapping);
  // Nothing if the shared window is gone.
  std::optional<Rect> area_on_desktop(const PictureMapping& mapping);
  bool is_pointer_inside(const PictureMapping& mapping);
  // Nothing if the whole desktop is shared.
  std::optional<SharedPart> shared_part(const PictureMapping& mapping);
  bool may_click(const PictureMapping& mapping, std::optional<MouseButton> button);
  bool is_shortcut(Key key, std::span<const Key> held);
  void release_shortcuts(std::span<const Key> held_next);
  void release_key(Key key);
  void release_keys();

  std::unique_ptr<Injector> injector_;
  HeldKeys<Key> given_keys_;  // as people hold them, each with the key that the desktop got for it
  HeldKeys<> keys_;           // on the desktop
  std::set<MouseButton> buttons_;
  std::optional<Point> window_corner_;
  // Asking for the monitors takes longer than a key does, so within one run of inputs it is done once.
  bool is_in_run_ = false;
  std::optional<Rect> known_whole_desktop_;
};

}  // namespace framewire
