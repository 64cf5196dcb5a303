#pragma once

#include <optional>

#include "feed/buffer_pool.hpp"
#include "feed/framing.hpp"
#include "feed/picture.hpp"
#include "image/scale.hpp"

namespace framewire {

// Crops and scales the pictures of a server's screen of one size.
class Reframer {
 public:
  // Throws Error with kNoTarget if the framing does not fit the screen.
  Reframer(const Framing& framing, Size screen, BufferPool::Allocate allocate);

  // Replaces the picture's pixels, and returns where those differ from the ones that it made before.
  Region reframe(Picture& picture, const Region& dirty);
  Point to_screen(Point in_frame) const;

 private:
  Rect region_;
  BufferPool pool_;
  std::optional<Scaler> scaler_;
};

}  // namespace framewire
