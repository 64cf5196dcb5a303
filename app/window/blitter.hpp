#pragma once

#include <memory>

#include "framewire/receiver.hpp"
#include "image/image.hpp"

struct SDL_Window;

namespace framewire::app {

// Puts pictures on a window from where they were decoded, which spares a copy into the window's surface.
// This one cannot; a platform's can.
class Blitter {
 public:
  virtual ~Blitter() = default;

  // Memory for a picture, which may outlive the blitter; none if the heap will do. Thread-safe.
  virtual PixelMemory allocate(Size /*size*/) { return {}; }
  // Shows these parts of a picture from allocate(), whose corner lies at `corner` in the window. It has read
  // them when it returns. False if that did not work.
  virtual bool put(ImageView /*picture*/, const Region& /*parts*/, Point /*corner*/) { return false; }
  // Has the window system let go of pictures that are gone. Call it now and then.
  virtual void tidy() {}
};

// Each platform folder defines these.
std::unique_ptr<Blitter> make_blitter(SDL_Window* window);
// Whether the window's display draws on a GPU, and not in software.
bool has_gpu(SDL_Window* window);

}  // namespace framewire::app
