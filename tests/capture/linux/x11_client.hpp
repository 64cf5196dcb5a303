#pragma once

#include <string>

#include "capture/conformance.hpp"
#include "capture/x11/display.hpp"
#include "support/posix/xvfb.hpp"

namespace framewire::test {

// Another program on an X display. Each call returns once the server has carried it out.
class X11Client {
 public:
  explicit X11Client(const std::string& display);

  xcb_connection_t* get() const { return display_.get(); }
  xcb_window_t root() const { return display_.root(); }
  const x11::Display& display() const { return display_; }
  void sync() const;

  xcb_window_t open_window(Rect area, const std::string& title, xcb_window_t parent = XCB_NONE,
                           int border_px = 0) const;
  void place(xcb_window_t window, Rect area) const;
  // The server keeps the picture, and repaints from it whatever is uncovered.
  void show(xcb_window_t window, ImageView picture, const Region& changed) const;
  // All in one update.
  void fill(xcb_window_t window, std::span<const xcb_rectangle_t> rects, Pixel colour) const;

  // A square of one colour, with its hot spot at 2,3.
  void set_cursor(xcb_window_t window, int side_px, Pixel colour) const;
  void move_mouse(Point to) const;
  void warp_pointer(Point to) const;

 private:
  std::uint32_t pack(Pixel colour) const;

  x11::Display display_;
  int depth_ = 0;
  PackedFormat format_;
  xcb_gcontext_t context_;
};

std::unique_ptr<Backend> x11_backend_for(const std::string& display, const CaptureOptions& options = {});

// Fails the test if xrandr does.
void xrandr(const Xvfb& server, std::vector<std::string> arguments);

}  // namespace framewire::test
