#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>

#include "framewire/control.hpp"

namespace framewire {

// Where a backend's pictures come from.
struct PictureOrigin {
  Point corner;              // on the desktop, or within the window
  std::uint64_t window = 0;  // none for monitors
};

// One OS interface for making input, with no policy. One thread makes, uses and destroys it. Points are on
// the desktop, as MonitorInfo's are. All of it throws Error, after which it is made anew.
class Injector {
 public:
  virtual ~Injector() = default;

  virtual void move_pointer(Point to) = 0;
  virtual void set_button(MouseButton button, bool down) = 0;
  virtual void scroll(Point notches) = 0;
  // A key that is down may be pressed again, to repeat it.
  virtual void set_key(Key key, bool down) = 0;

  // These three count a window's own popups as part of it. Nothing if it is gone.
  virtual std::optional<Point> corner_of(std::uint64_t /*window*/) { return std::nullopt; }
  virtual bool would_get_click(std::uint64_t /*window*/, Point /*at*/) { return false; }
  virtual bool has_focus(std::uint64_t /*window*/) { return false; }
};

// It may be called on any thread, and after its backend is gone. The stop ends the injector's waits.
using MakeInjector = std::function<std::unique_ptr<Injector>(const std::stop_token&)>;

}  // namespace framewire
