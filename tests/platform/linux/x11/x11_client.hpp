#pragma once

#include <string>

#include "capture/conformance.hpp"
#include "platform/linux/x11/display.hpp"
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
  // An override-redirect window of one colour, which names `owner` unless that is none.
  xcb_window_t open_popup(Rect area, Pixel colour, xcb_window_t owner = XCB_NONE, int border_px = 0) const;
  void request(xcb_void_cookie_t (*send)(xcb_connection_t*, xcb_window_t), xcb_window_t window) const;
  void set_attribute(xcb_window_t window, xcb_cw_t attribute, std::uint32_t value) const;
  void set_ids(xcb_window_t window, const char* name, xcb_atom_t type, std::vector<std::uint32_t> ids) const;
  void set_text(xcb_window_t window, const char* name, const char* type, std::string_view text) const;
  // Cuts the window down to this.
  void set_shape(xcb_window_t window, xcb_rectangle_t rest) const;
  void place(xcb_window_t window, Rect area) const;
  // The server keeps the picture, and repaints from it whatever is uncovered.
  void show(xcb_window_t window, ImageView picture, const Region& changed) const;
  // All in one update.
  void fill(xcb_window_t window, std::span<const xcb_rectangle_t> rects, Pixel colour) const;

  // A square of one colour, or a transparent one, with its hot spot at 2,3.
  void set_cursor(xcb_window_t window, int side_px, std::optional<Pixel> colour) const;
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
