#include "platform/linux/x11/window_tree.hpp"

#include <span>

namespace framewire::x11 {
namespace {

// No title or list of windows that we need is longer than these 16 kB.
constexpr std::uint32_t kMaxPropertyWords = 4096;

}  // namespace

Owned<xcb_get_property_reply_t> get_property(const Display& display, xcb_window_t window, xcb_atom_t name) {
  return display.reply(
      xcb_get_property_reply,
      xcb_get_property(display.get(), false, window, name, XCB_GET_PROPERTY_TYPE_ANY, 0, kMaxPropertyWords));
}

std::vector<std::uint32_t> id_list(const Display& display, xcb_window_t window, xcb_atom_t name) {
  const auto property = get_property(display, window, name);
  if (!property || property->format != 32) return {};
  const auto* ids = static_cast<const std::uint32_t*>(xcb_get_property_value(property.get()));
  return {ids, ids + property->value_len};
}

std::optional<Rect> area_on_screen(const Display& display, xcb_window_t window) {
  xcb_connection_t* const c = display.get();
  const auto geometry = display.reply(xcb_get_geometry_reply, xcb_get_geometry(c, window));
  const auto origin = display.reply(xcb_translate_coordinates_reply,
                                    xcb_translate_coordinates(c, window, display.root(), 0, 0));
  if (!geometry || !origin) return std::nullopt;
  return Rect{origin->dst_x, origin->dst_y, geometry->width, geometry->height};
}

std::vector<xcb_window_t> ancestry(const Display& display, xcb_window_t window) {
  std::vector<xcb_window_t> windows;
  for (xcb_window_t each = window; each != display.root() && each != XCB_NONE;) {
    const auto tree = display.reply(xcb_query_tree_reply, xcb_query_tree(display.get(), each));
    if (!tree) return {};
    windows.push_back(each);
    each = tree->parent;
  }
  return windows;
}

std::vector<StackedWindow> stacked_windows(const Display& display, xcb_window_t parent) {
  xcb_connection_t* const c = display.get();
  const auto tree = display.reply(xcb_query_tree_reply, xcb_query_tree(c, parent));
  if (!tree) return {};

  // A desktop has hundreds of windows, so all of them are asked about in one round trip.
  struct Question {
    xcb_window_t window;
    xcb_get_window_attributes_cookie_t state;
    xcb_get_geometry_cookie_t geometry;
  };
  std::vector<Question> questions;
  for (const xcb_window_t child : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
    questions.push_back({child, xcb_get_window_attributes(c, child), xcb_get_geometry(c, child)});
  }

  std::vector<StackedWindow> windows;
  for (const Question& question : questions) {
    const auto state = display.reply(xcb_get_window_attributes_reply, question.state);
    const auto geometry = display.reply(xcb_get_geometry_reply, question.geometry);
    if (!state || !geometry) continue;
    if (state->map_state != XCB_MAP_STATE_VIEWABLE || state->_class == XCB_WINDOW_CLASS_INPUT_ONLY) continue;
    const int border_px = geometry->border_width;
    windows.push_back({.id = question.window,
                       .area = {geometry->x, geometry->y, geometry->width + 2 * border_px,
                                geometry->height + 2 * border_px},
                       .border_px = border_px,
                       .depth = geometry->depth,
                       .visual = state->visual,
                       .override_redirect = state->override_redirect != 0});
  }
  return windows;
}

std::vector<xcb_window_t> client_windows(const Display& display) {
  std::vector<xcb_window_t> windows = id_list(display, display.root(), display.atom("_NET_CLIENT_LIST"));
  if (!windows.empty()) return windows;
  for (const StackedWindow& window : stacked_windows(display)) windows.push_back(window.id);
  return windows;
}

}  // namespace framewire::x11
