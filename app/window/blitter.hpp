#pragma once

#include <memory>

#include "framewire/receiver.hpp"
#include "image/image.hpp"

struct SDL_Window;

namespace framewire::app {

// Puts pictures on a window straight from the memory that they were decoded into, which spares a copy into
// the window's surface. This base class is the fallback, and puts nothing. Each platform derives a class that
// does.
class Blitter {
 public:
  virtual ~Blitter() = default;

  // Returns memory for a picture, which may outlive the blitter, or no memory if the heap will do.
  // Thread-safe.
  virtual PixelMemory allocate(Size /*size*/) { return {}; }
  // Shows `region` of a picture from allocate(), whose corner lies at `corner` in the window. The pixels have
  // been read when the call returns. Returns false on a failure.
  virtual bool put(ImageView /*picture*/, const Region& /*region*/, Point /*corner*/) { return false; }
  // Makes the window system release the memory of pictures that are gone. Call this now and then.
  virtual void tidy() {}
};

// Each platform folder defines make_blitter() and has_gpu().
std::unique_ptr<Blitter> make_blitter(SDL_Window* window);
// Whether the window's display draws on a GPU, and not in software.
bool has_gpu(SDL_Window* window);

}  // namespace framewire::app
