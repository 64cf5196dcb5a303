#pragma once

#include <chrono>
#include <cstdint>

#include "framewire/frame.hpp"
#include "image/font.hpp"
#include "image/image.hpp"

namespace framewire {

// The demo's picture: scrolling text, a window being dragged and a clock. It depends on the tick alone, and
// all but the clock is drawn once, so a frame costs only the copying of what changed.
class DemoDesktop {
 public:
  static constexpr Size kSize{1280, 720};
  static constexpr int kHz = 144;
  using Tick = std::chrono::duration<std::int64_t, std::ratio<1, kHz>>;

  DemoDesktop();

  // Returns what changed since the previous call.
  Region advance_to(Tick tick);
  // Paints `region` of the desktop into `picture`, whose corner is at `origin` on the desktop.
  void paint(Region region, MutableImageView picture, Point origin) const;
  Cursor cursor() const;

 private:
  void draw_clock(Tick tick);

  Font font_;
  Font clock_font_;
  Image backdrop_;
  Image text_;
  Image window_;
  Image clock_;
  std::shared_ptr<const CursorShape> arrow_;
  int scroll_px_ = 0;
  Rect window_area_;
};

}  // namespace framewire
