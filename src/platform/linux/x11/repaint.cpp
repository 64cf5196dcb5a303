#include "platform/linux/x11/repaint.hpp"

#include <array>

#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {

Repaint::Repaint(const Display& display, xcb_window_t window) : display_(display), window_(window) {
  const auto geometry = display.reply(xcb_get_geometry_reply, xcb_get_geometry(display.get(), window));
  if (!geometry) return;
  size_ = {geometry->width, geometry->height};
  depth_ = geometry->depth;
  add(window, {}, rect_of(size_));
}

void Repaint::add(xcb_window_t window, Point corner, Region visible) {
  windows_.push_back(window);
  const std::vector<StackedWindow> children = stacked_windows(display_, window);
  for (auto child = children.rbegin(); child != children.rend(); ++child) {
    const Rect outside = translated(child->area, corner);
    const Rect inside = inflated(outside, -child->border_px);
    borders_ |= (visible & outside) - inside;
    add(child->id, inside.origin(), visible & inside);
    visible -= outside;
  }
}

Repaint::Sequences Repaint::start_keeping_pixels() const {
  xcb_connection_t* const c = display_.get();
  const auto [width, height] = size_;
  const xcb_pixmap_t kept = display_.new_id();
  const xcb_gcontext_t context = make_context();
  display_.ignore_failure(xcb_create_pixmap_checked(c, depth_, kept, window_, width, height));
  // The server is grabbed, or what the program drew in between would be overwritten.
  const xcb_void_cookie_t grabbed = xcb_grab_server(c);
  display_.ignore_failure(xcb_copy_area_checked(c, window_, kept, context, 0, 0, 0, 0, width, height));
  clear_all();
  const xcb_void_cookie_t put_back =
      xcb_copy_area_checked(c, kept, window_, context, 0, 0, 0, 0, width, height);
  display_.ignore_failure(put_back);
  xcb_ungrab_server(c);
  display_.ignore_failure(xcb_free_pixmap_checked(c, kept));
  display_.ignore_failure(xcb_free_gc_checked(c, context));
  xcb_flush(c);
  return {grabbed.sequence, put_back.sequence};
}

void Repaint::start_from_black() const {
  const xcb_gcontext_t context = make_context();
  for (const Rect rect : Region(rect_of(size_)) - borders_) {
    const xcb_rectangle_t place{static_cast<std::int16_t>(rect.x), static_cast<std::int16_t>(rect.y),
                                static_cast<std::uint16_t>(rect.width),
                                static_cast<std::uint16_t>(rect.height)};
    display_.ignore_failure(xcb_poly_fill_rectangle_checked(display_.get(), window_, context, 1, &place));
  }
  display_.ignore_failure(xcb_free_gc_checked(display_.get(), context));
  clear_all();
  xcb_flush(display_.get());
}

void Repaint::clear_all() const {
  for (const xcb_window_t each : windows_)
    display_.ignore_failure(xcb_clear_area_checked(display_.get(), true, each, 0, 0, 0, 0));
}

// The context draws in black, also over the inner windows.
xcb_gcontext_t Repaint::make_context() const {
  const xcb_gcontext_t context = display_.new_id();
  const std::array<std::uint32_t, 2> values{XCB_SUBWINDOW_MODE_INCLUDE_INFERIORS, false};
  display_.ignore_failure(xcb_create_gc_checked(
      display_.get(), context, window_, XCB_GC_SUBWINDOW_MODE | XCB_GC_GRAPHICS_EXPOSURES, values.data()));
  return context;
}

}  // namespace framewire::x11
