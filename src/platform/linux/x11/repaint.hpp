#pragma once

#include <vector>

#include "image/region.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// Has a redirected window painted anew, with all the windows inside it: the server paints the backgrounds
// that there are, and the program is asked for the rest. The window may be gone.
class Repaint {
 public:
  // The sequence numbers of the requests, for telling the reports of their damage apart.
  struct Sequences {
    unsigned int first = 0;     // which paints nothing yet
    unsigned int put_back = 0;  // the last, whose damage is no painting
  };

  Repaint(const Display& display, xcb_window_t window);

  bool has_inner_windows() const { return windows_.size() > 1; }
  // The borders of the inner windows. The server keeps borders painted, and does not paint them again.
  const Region& borders() const { return borders_; }

  // The pixels are put back afterwards, so the window's user sees no flicker.
  Sequences start_keeping_pixels() const;
  // What nobody paints is left black.
  void start_from_black() const;

 private:
  // Adds a window and its children. The corner and the region count from the outermost window's corner.
  void add(xcb_window_t window, Point corner, Region visible);
  void clear_all() const;
  xcb_gcontext_t make_context() const;

  const Display& display_;
  xcb_window_t window_;
  Size size_;
  std::uint8_t depth_ = 0;
  std::vector<xcb_window_t> windows_;
  Region borders_;
};

}  // namespace framewire::x11
