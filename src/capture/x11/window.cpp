#include "capture/x11/window.hpp"

#include <xcb/composite.h>

#include <algorithm>
#include <span>

#include "base/text.hpp"
#include "capture/linux/failure.hpp"
#include "capture/target.hpp"
#include "capture/x11/screen.hpp"

namespace framewire::x11 {
namespace {

constexpr std::uint32_t kMaxPropertyWords = 4096;

// Empty if the window or the property is missing, or holds items of another size.
template <typename Item>
std::vector<Item> property(const Display& display, xcb_window_t window, xcb_atom_t name,
                           xcb_atom_t type = XCB_GET_PROPERTY_TYPE_ANY) {
  const auto reply =
      display.reply(xcb_get_property_reply,
                    xcb_get_property(display.get(), false, window, name, type, 0, kMaxPropertyWords));
  if (!reply || reply->format != 8 * sizeof(Item)) return {};
  const auto* items = static_cast<const Item*>(xcb_get_property_value(reply.get()));
  return {items, items + reply->value_len};
}

std::string title_of(const Display& display, xcb_window_t window, xcb_atom_t utf8_name) {
  const std::vector<char> utf8 = property<char>(display, window, utf8_name);
  if (!utf8.empty()) return {utf8.begin(), utf8.end()};

  // Latin-1 is the first 256 characters of Unicode.
  std::u16string latin1;
  for (const char byte : property<char>(display, window, XCB_ATOM_WM_NAME, XCB_ATOM_STRING)) {
    latin1.push_back(static_cast<unsigned char>(byte));
  }
  if (!latin1.empty()) return *utf16_to_utf8(latin1);

  const std::vector<char> any_type = property<char>(display, window, XCB_ATOM_WM_NAME);
  return {any_type.begin(), any_type.end()};
}

// Nothing if the window is gone.
std::optional<Rect> area_on_screen(const Display& display, xcb_window_t window) {
  xcb_connection_t* const c = display.get();
  const auto geometry = display.reply(xcb_get_geometry_reply, xcb_get_geometry(c, window));
  const auto origin = display.reply(xcb_translate_coordinates_reply,
                                    xcb_translate_coordinates(c, window, display.root(), 0, 0));
  if (!geometry || !origin) return std::nullopt;
  return Rect{origin->dst_x, origin->dst_y, geometry->width, geometry->height};
}

// The window manager's list; without one, the root's children that are on show.
std::vector<xcb_window_t> top_levels(const Display& display) {
  auto windows = property<xcb_window_t>(display, display.root(), display.atom("_NET_CLIENT_LIST"));
  if (!windows.empty()) return windows;
  xcb_connection_t* const c = display.get();
  const auto tree = display.reply(xcb_query_tree_reply, xcb_query_tree(c, display.root()));
  if (!tree) return windows;
  for (const xcb_window_t child : std::span(xcb_query_tree_children(tree.get()), tree->children_len)) {
    const auto state = display.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(c, child));
    if (state && state->map_state == XCB_MAP_STATE_VIEWABLE && state->_class != XCB_WINDOW_CLASS_INPUT_ONLY) {
      windows.push_back(child);
    }
  }
  return windows;
}

double fastest_refresh_hz(const Display& display) {
  return std::ranges::max(list_monitors(display), {}, &MonitorInfo::refresh_hz).refresh_hz;
}

SourceFailure window_closed() { return ended("the window was closed"); }

class WindowTarget : public Target {
 public:
  WindowTarget(const Display& display, xcb_window_t window, const CaptureOptions& options)
      : display_(display), window_(window), options_(options) {
    if (!display.extensions().composite) {
      throw unavailable("this X server lacks Composite, which one window needs: capture a region instead");
    }
    // Redirected, it has pixels of its own, which no other window covers and no screen edge cuts off.
    if (!display.add_events(window, XCB_EVENT_MASK_PROPERTY_CHANGE) ||
        !display.succeeded(
            xcb_composite_redirect_window_checked(display.get(), window, XCB_COMPOSITE_REDIRECT_AUTOMATIC))) {
      throw window_closed();
    }
    watch_monitors(display);
  }

  xcb_window_t window() const override { return window_; }

  Placement locate() override {
    watch_ancestors();
    refresh_hz_ = fastest_refresh_hz(display_);
    xcb_connection_t* const c = display_.get();
    const auto state = display_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(c, window_));
    const auto geometry = display_.reply(xcb_get_geometry_reply, xcb_get_geometry(c, window_));
    if (!state || !geometry) throw window_closed();
    if (state->map_state != XCB_MAP_STATE_VIEWABLE || is_marked_hidden()) {
      throw hidden("the window is minimised");
    }
    return {.area = select_region({geometry->width, geometry->height}, options_),
            .depth = geometry->depth,
            .format = display_.format_of(state->visual),
            .refresh_hz = refresh_hz_};
  }

  bool is_moved_by(const xcb_generic_event_t& event) const override {
    switch (type_of(event)) {
      case XCB_CONFIGURE_NOTIFY:
      case XCB_DESTROY_NOTIFY:
      case XCB_REPARENT_NOTIFY:
      case XCB_UNMAP_NOTIFY:
        return true;
      case XCB_PROPERTY_NOTIFY:
        return reinterpret_cast<const xcb_property_notify_event_t&>(event).atom == state_atom_;
      default:
        return changes_monitors(display_, event);
    }
  }

  // The parts that were covered are wrong until the program has redrawn them, and nothing tells when it has.
  Duration settling_time() const override { return 100ms; }

 private:
  // A window manager may hide its frame alone, and the window inside hears nothing of that.
  void watch_ancestors() const {
    for (xcb_window_t each = window_; each != display_.root();) {
      display_.add_events(each, XCB_EVENT_MASK_STRUCTURE_NOTIFY);
      const auto tree = display_.reply(xcb_query_tree_reply, xcb_query_tree(display_.get(), each));
      if (!tree || tree->parent == XCB_NONE) return;
      each = tree->parent;
    }
  }

  // Compositing window managers keep minimised windows mapped.
  bool is_marked_hidden() const {
    return std::ranges::count(property<xcb_atom_t>(display_, window_, state_atom_), hidden_atom_) > 0;
  }

  const Display& display_;
  xcb_window_t window_;
  CaptureOptions options_;
  xcb_atom_t state_atom_ = display_.atom("_NET_WM_STATE");
  xcb_atom_t hidden_atom_ = display_.atom("_NET_WM_STATE_HIDDEN");
  double refresh_hz_ = 0;
};

}  // namespace

std::vector<WindowInfo> list_windows(const Display& display) {
  const xcb_atom_t utf8_name = display.atom("_NET_WM_NAME");
  std::vector<WindowInfo> windows;
  for (const xcb_window_t window : top_levels(display)) {
    std::string title = title_of(display, window, utf8_name);
    const std::optional<Rect> area = area_on_screen(display, window);
    if (area && !title.empty()) windows.push_back({.id = window, .title = std::move(title), .area = *area});
  }
  return windows;
}

std::unique_ptr<Target> make_window_target(const Display& display, xcb_window_t window,
                                           const CaptureOptions& options) {
  return std::make_unique<WindowTarget>(display, window, options);
}

}  // namespace framewire::x11
