#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>

#include "control/keys.hpp"
#include "control/shared_part.hpp"
#include "framewire/control.hpp"

namespace framewire {

// Where a backend's pictures come from.
struct PictureOrigin {
  Point corner;              // on the desktop, or within the window
  std::uint64_t window = 0;  // none for monitors
};

// One OS interface for making input, with no policy. One thread makes, uses and destroys it. Points are on
// the desktop, as MonitorInfo's are. Every method throws Error, after which the injector is made anew.
class Injector {
 public:
  virtual ~Injector() = default;

  // Whether the OS drops all input for now, because a program with higher rights is in front.
  virtual bool is_blocked() { return false; }

  virtual void move_pointer(Point to) = 0;
  virtual void move_pointer_by(Point distance) = 0;
  // Nothing if the OS does not tell.
  virtual std::optional<Point> pointer_place() { return std::nullopt; }
  virtual void set_button(MouseButton button, bool down) = 0;
  virtual void scroll(Point notches) = 0;

  // The router knows which keys are down. It presses only a key that is up, and repeats and releases only a
  // key that is down. Before each press or repeat it calls prepare_for_key(), which throws if no key may be
  // sent now.
  virtual void prepare_for_key() {}
  virtual void press_key(Key key) = 0;
  virtual void repeat_key(Key key) = 0;
  virtual void release_key(Key key) = 0;
  // Keeps a key that is down from repeating until repeat_key(). Returns false if only a release can do that.
  virtual bool stop_repeat(Key /*key*/) { return false; }
  // Whether the key's place would now give its keysym. False if the layout is not known.
  virtual bool gives_keysym(Key /*key*/) { return false; }
  // False if the desktop is known to drop this keysym, since its layout lacks it.
  virtual bool can_type(std::uint32_t /*keysym*/) { return true; }
  virtual void set_lock(LockState /*state*/) {}
  // These keysyms are about to be pressed, so that a long text can be prepared in one go. Until the next call
  // the injector may keep keys back, to send several together.
  virtual void expect_keysyms(std::span<const std::uint32_t> /*keysyms*/) {}

  // Whether the area holds every monitor, as they are now. If so, none of the questions below is asked.
  virtual bool is_whole_desktop(Rect /*area*/) { return true; }

  // The questions below count a window's own popups as part of the window. corner_of() gives nothing if the
  // window is gone.
  virtual std::optional<Point> corner_of(std::uint64_t /*window*/) { return std::nullopt; }
  virtual bool is_on_top(std::uint64_t /*window*/, Point /*at*/) { return false; }
  // Whether keys would now go to a window of the part, and not to one outside or to another program's grab.
  virtual bool would_get_keys(const SharedPart& /*part*/) { return false; }
  // Whether a press where the pointer is would go to a window of the part. No button stands for the wheel.
  virtual bool would_get_click(const SharedPart& /*part*/, std::optional<MouseButton> /*button*/) {
    return false;
  }
  // Whether another program has claimed the key as a shortcut, given that the viewer holds just the keys
  // `held`.
  virtual bool is_claimed(Key /*key*/, std::span<const Key> /*held*/) { return false; }
};

// A maker may be called on any thread, and after its backend is gone. The stop ends the injector's waits.
using MakeInjector = std::function<std::unique_ptr<Injector>(const std::stop_token&)>;

}  // namespace framewire
