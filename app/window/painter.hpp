#pragma once

#include <optional>
#include <string>

#include "app/window/viewport.hpp"
#include "image/image.hpp"
#include "image/scale.hpp"

namespace framewire::app {

// Keeps a window's pixels showing a picture between black bars, with a message over it. It redoes only what
// changed, so the window must keep its pixels between calls.
class Painter {
 public:
  // An empty message shows nothing.
  void set_message(std::string_view message);
  // The window's pixels were lost.
  void invalidate() { valid_ = false; }

  // `damage` is where `picture` changed since the previous call. A picture with no size shows as black.
  // Returns where the window changed.
  Region paint(ImageView picture, const Region& damage, const Viewport& viewport, MutableImageView window);
  // Whether all that paint() would do is copy the damage. Whoever does that in its place calls invalidate()
  // before the next paint().
  bool would_only_copy(const Viewport& viewport, Size window) const;

 private:
  bool is_laid_out(const Viewport& viewport, Size window) const;
  Region paint_picture(ImageView picture, const Region& damage, MutableImageView place);
  Rect paint_message(MutableImageView window);

  bool valid_ = false;
  Viewport viewport_;
  Size window_size_;
  std::optional<Scaler> scaler_;
  std::string message_;
  Rect message_area_;
};

}  // namespace framewire::app
