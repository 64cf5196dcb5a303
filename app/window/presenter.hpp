#pragma once

#include <memory>
#include <string>

#include "app/window/viewport.hpp"
#include "base/time.hpp"
#include "framewire/error.hpp"
#include "framewire/receiver.hpp"
#include "image/image.hpp"

struct SDL_Window;

namespace framewire::app {

// What a window should show.
struct Scene {
  ImageView picture;  // black if it has no size
  Region damage;      // where it changed since the scene before
  Viewport viewport;
  std::string_view message;  // over it; none if it is empty
  bool is_exposed = false;   // the window's pixels were lost
};

// One way to get pixels into a window. All of it throws Error.
class Presenter {
 public:
  virtual ~Presenter() = default;

  // The memory from which pictures are cheapest to show; none if the heap will do. Thread-safe.
  virtual PixelMemory allocate(Size /*size*/) { return {}; }
  // Of the window, in pixels.
  virtual Size size() = 0;
  virtual void present(const Scene& scene) = 0;
  // Before this time, present() would wait for the monitor.
  virtual TimePoint ready_at() const { return {}; }
};

// The damage goes to the window system straight from the picture, or through the window's surface where it
// must be scaled or painted over.
std::unique_ptr<Presenter> make_surface_presenter(SDL_Window* window);
// The GPU scales the picture, and shows it without tearing. Null if SDL has no renderer for a GPU here.
std::unique_ptr<Presenter> make_texture_presenter(SDL_Window* window);

// With SDL's last complaint.
Error display_failure(std::string_view what, ErrorCode code = ErrorCode::kOther);

}  // namespace framewire::app
