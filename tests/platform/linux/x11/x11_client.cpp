#include "platform/linux/x11/x11_client.hpp"

#include <xcb/shape.h>
#include <xcb/xtest.h>

#include <array>
#include <bit>
#include <cstring>

#include "platform/linux/x11/backend.hpp"

namespace framewire::test {

X11Client::X11Client(const std::string& display)
    : display_(x11::Connector(display, kTimeout).connect({}), {}), context_(display_.new_id()) {
  depth_ = display_.reply(xcb_get_geometry_reply, xcb_get_geometry(get(), root()))->depth;
  format_ = display_.format_of(
      display_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(get(), root()))->visual);
  xcb_create_gc(get(), context_, root(), 0, nullptr);
}

void X11Client::sync() const {
  display_.sync();
  while (const x11::Owned<xcb_generic_event_t> event{xcb_poll_for_queued_event(get())}) {
    EXPECT_NE(event->response_type, 0) << "the server refused a request of the test's";
  }
}

xcb_window_t X11Client::open_window(Rect area, const std::string& title, xcb_window_t parent,
                                    int border_px) const {
  const xcb_window_t window = display_.new_id();
  const std::uint32_t grey = pack(0x404040);
  xcb_create_window(get(), XCB_COPY_FROM_PARENT, window, parent ? parent : root(), area.x, area.y, area.width,
                    area.height, border_px, XCB_WINDOW_CLASS_INPUT_OUTPUT, XCB_COPY_FROM_PARENT,
                    XCB_CW_BACK_PIXEL, &grey);
  xcb_change_property(get(), XCB_PROP_MODE_REPLACE, window, XCB_ATOM_WM_NAME, XCB_ATOM_STRING, 8,
                      title.size(), title.data());
  xcb_map_window(get(), window);
  sync();
  return window;
}

xcb_window_t X11Client::open_popup(Rect area, Pixel colour, xcb_window_t owner, int border_px) const {
  const xcb_window_t popup = display_.new_id();
  const std::array<std::uint32_t, 3> values{pack(colour), pack(colour), true};
  xcb_create_window(get(), XCB_COPY_FROM_PARENT, popup, root(), area.x, area.y, area.width - 2 * border_px,
                    area.height - 2 * border_px, border_px, XCB_WINDOW_CLASS_INPUT_OUTPUT,
                    XCB_COPY_FROM_PARENT, XCB_CW_BACK_PIXEL | XCB_CW_BORDER_PIXEL | XCB_CW_OVERRIDE_REDIRECT,
                    values.data());
  if (owner != XCB_NONE) set_ids(popup, "WM_TRANSIENT_FOR", XCB_ATOM_WINDOW, {owner});
  request(xcb_map_window, popup);
  return popup;
}

void X11Client::request(xcb_void_cookie_t (*send)(xcb_connection_t*, xcb_window_t),
                        xcb_window_t window) const {
  send(get(), window);
  sync();
}

void X11Client::set_attribute(xcb_window_t window, xcb_cw_t attribute, std::uint32_t value) const {
  xcb_change_window_attributes(get(), window, attribute, &value);
  sync();
}

void X11Client::set_ids(xcb_window_t window, const char* name, xcb_atom_t type,
                        std::vector<std::uint32_t> ids) const {
  xcb_change_property(get(), XCB_PROP_MODE_REPLACE, window, display_.atom(name), type, 32, ids.size(),
                      ids.data());
  sync();
}

void X11Client::set_text(xcb_window_t window, const char* name, const char* type,
                         std::string_view text) const {
  xcb_change_property(get(), XCB_PROP_MODE_REPLACE, window, display_.atom(name), display_.atom(type), 8,
                      text.size(), text.data());
  sync();
}

void X11Client::set_shape(xcb_window_t window, xcb_rectangle_t rest) const {
  xcb_shape_rectangles(get(), XCB_SHAPE_SO_SET, XCB_SHAPE_SK_BOUNDING, XCB_CLIP_ORDERING_UNSORTED, window, 0,
                       0, 1, &rest);
  sync();
}

void X11Client::place(xcb_window_t window, Rect area) const {
  const std::array values{area.x, area.y, area.width, area.height};
  xcb_configure_window(
      get(), window,
      XCB_CONFIG_WINDOW_X | XCB_CONFIG_WINDOW_Y | XCB_CONFIG_WINDOW_WIDTH | XCB_CONFIG_WINDOW_HEIGHT,
      values.data());
  sync();
}

std::uint32_t X11Client::pack(Pixel colour) const {
  const auto channel = [](std::uint32_t level, std::uint32_t mask) {
    const int shift = std::countr_zero(mask);
    return ((level & 0xff) * (mask >> shift) + 127) / 255 << shift;
  };
  return channel(colour >> 16, format_.red_mask) | channel(colour >> 8, format_.green_mask) |
         channel(colour, format_.blue_mask);
}

void X11Client::show(xcb_window_t window, ImageView picture, const Region& changed) const {
  const auto [width, height] = picture.size;
  const xcb_pixmap_t pixmap = display_.new_id();
  xcb_create_pixmap(get(), depth_, pixmap, root(), width, height);
  std::vector<std::uint8_t> row(display_.row_bytes(depth_, width));
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const std::uint32_t packed = pack(picture.row(y)[x]);
      std::memcpy(&row[x * format_.bytes_per_pixel], &packed, format_.bytes_per_pixel);
    }
    xcb_put_image(get(), XCB_IMAGE_FORMAT_Z_PIXMAP, pixmap, context_, width, 1, 0, y, 0, depth_, row.size(),
                  row.data());
  }
  xcb_change_window_attributes(get(), window, XCB_CW_BACK_PIXMAP, &pixmap);
  xcb_free_pixmap(get(), pixmap);
  for (const Rect rect : changed)
    xcb_clear_area(get(), false, window, rect.x, rect.y, rect.width, rect.height);
  sync();
}

void X11Client::fill(xcb_window_t window, std::span<const xcb_rectangle_t> rects, Pixel colour) const {
  const std::uint32_t packed = pack(colour);
  xcb_change_gc(get(), context_, XCB_GC_FOREGROUND, &packed);
  xcb_poly_fill_rectangle(get(), window, context_, rects.size(), rects.data());
  sync();
}

void X11Client::set_cursor(xcb_window_t window, int side_px, std::optional<Pixel> colour) const {
  const xcb_pixmap_t bitmap = display_.new_id();
  const xcb_gcontext_t context = display_.new_id();
  const xcb_cursor_t cursor = display_.new_id();
  const std::uint32_t set = colour ? 1 : 0;
  const auto side = static_cast<std::uint16_t>(side_px);
  const xcb_rectangle_t all{0, 0, side, side};
  const auto level = [&](int shift) {
    return static_cast<std::uint16_t>((colour.value_or(0) >> shift & 0xff) * 0x101);
  };
  xcb_create_pixmap(get(), 1, bitmap, root(), side, side);
  xcb_create_gc(get(), context, bitmap, XCB_GC_FOREGROUND, &set);
  xcb_poly_fill_rectangle(get(), bitmap, context, 1, &all);
  xcb_create_cursor(get(), cursor, bitmap, bitmap, level(16), level(8), level(0), 0, 0, 0, 2, 3);
  xcb_change_window_attributes(get(), window, XCB_CW_CURSOR, &cursor);
  sync();
}

void X11Client::move_mouse(Point to) const {
  xcb_test_fake_input(get(), XCB_MOTION_NOTIFY, false, XCB_CURRENT_TIME, root(), to.x, to.y, 0);
  sync();
}

void X11Client::warp_pointer(Point to) const {
  xcb_warp_pointer(get(), XCB_NONE, root(), 0, 0, 0, 0, to.x, to.y);
  sync();
}

std::unique_ptr<Backend> x11_backend_for(const std::string& display, const CaptureOptions& options) {
  const ScopedVariable variable("DISPLAY", display);
  return make_x11_backend(options);
}

void xrandr(const Xvfb& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xrandr");
  const Outcome outcome = run(arguments, server.variables());
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
}

}  // namespace framewire::test
