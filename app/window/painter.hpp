#pragma once

#include <optional>
#include <string>

#include "app/window/viewport.hpp"
#include "image/image.hpp"
#include "image/scale.hpp"

namespace framewire::app {

// Paints a picture between black bars into a window's pixels, with a message over the picture. Only what
// changed is painted again, so the window must keep its pixels between calls.
class Painter {
 public:
  // An empty message shows nothing.
  void set_message(std::string_view message);
  // Call this when the window's pixels were lost. The next paint() then paints everything.
  void invalidate() { valid_ = false; }

  // `damage` is where `picture` changed since the previous call. A picture with no size shows as black.
  // Returns where the window changed.
  Region paint(ImageView picture, const Region& damage, const Viewport& viewport, MutableImageView window);
  // Whether paint() would do no more than copy the damage. A caller that shows the damage by other means must
  // call invalidate() before the next paint().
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
