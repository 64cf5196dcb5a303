#pragma once

#include <optional>

#include "base/time.hpp"
#include "feed/grab.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// Where the pixels to capture are.
struct Placement {
  Rect area;  // within the target's window
  int depth = 0;
  PackedFormat format;
  bool on_gpu = false;
  double refresh_hz = 0;

  friend bool operator==(const Placement&, const Placement&) = default;
};

// A part of the screen, or one window. A target asks the server for the events that it needs.
class Target {
 public:
  virtual ~Target() = default;

  virtual xcb_window_t window() const = 0;
  // Throws SourceFailure if there is nothing to capture now.
  virtual Placement locate() = 0;
  // Gets every event, and returns whether locate() may now give another answer. Throws SourceFailure.
  virtual bool handle(const xcb_generic_event_t& event) = 0;
  // How long after the target was made the first frame should wait, as things are now.
  virtual Duration settling_time() const { return {}; }
  // A pointer's place in window(), from its place on the screen and the root's child that it is over. Nothing
  // if it is not over the target.
  virtual std::optional<Point> pointer_position(Point on_screen, xcb_window_t /*over*/) const {
    return on_screen;
  }

  // A target whose frame is more than a copy of window() overrides begin_frame(), which is called before the
  // copy, and finish_frame(), which is called once the events up to the copy are handled.
  virtual void begin_frame() {}
  virtual void finish_frame(Grab& /*grab*/) {}
  // Whether the target would give another frame now, even with no damage.
  virtual bool needs_frame() const { return false; }
};

}  // namespace framewire::x11
