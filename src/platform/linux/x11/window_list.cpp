#include "platform/linux/x11/window_list.hpp"

#include <xcb-imdkit/encoding.h>

#include <mutex>
#include <string>

#include "base/unicode.hpp"
#include "image/geometry.hpp"
#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {
namespace {

// Empty if the text is broken.
std::string compound_text_to_utf8(const std::string& text) {
  static std::once_flag tables_built;
  std::call_once(tables_built, xcb_compound_text_init);
  std::size_t length = 0;
  const Owned<char> utf8(xcb_compound_text_to_utf8(text.c_str(), text.size(), &length));
  return utf8 ? std::string(utf8.get(), length) : "";
}

class TitleReader {
 public:
  explicit TitleReader(const Display& display) : display_(display) {}

  std::string title_of(xcb_window_t window) const {
    const std::string title = text_of(window, modern_name_);
    return title.empty() ? text_of(window, XCB_ATOM_WM_NAME) : title;
  }

 private:
  std::string text_of(xcb_window_t window, xcb_atom_t name) const {
    const auto property = get_property(display_, window, name);
    if (!property || property->format != 8) return "";
    const std::string_view bytes(static_cast<const char*>(xcb_get_property_value(property.get())),
                                 property->value_len);
    const std::string text(bytes.substr(0, bytes.find('\0')));
    if (name == modern_name_) return valid_utf8(text);
    if (property->type == XCB_ATOM_STRING) return latin1_to_utf8(text);
    return valid_utf8(property->type == compound_text_ ? compound_text_to_utf8(text) : text);
  }

  const Display& display_;
  xcb_atom_t modern_name_ = display_.atom("_NET_WM_NAME");
  xcb_atom_t compound_text_ = display_.atom("COMPOUND_TEXT");
};

}  // namespace

std::vector<WindowInfo> list_windows(const Display& display) {
  const TitleReader titles(display);
  // A window manager may park a window beside the screen until the user asks for it. Nothing brings back any
  // other window from there.
  const bool are_managed = !id_list(display, display.root(), display.atom("_NET_CLIENT_LIST")).empty();
  const Rect screen = area_on_screen(display, display.root()).value_or(Rect{});
  // Window managers and toolkits keep windows of one pixel, with titles, to hold their properties.
  const auto can_be_seen = [&](Rect place) {
    return area(place) > 1 && (are_managed || !intersection(place, screen).empty());
  };
  std::vector<WindowInfo> windows;
  for (const xcb_window_t window : client_windows(display)) {
    std::string title = titles.title_of(window);
    const std::optional<Rect> place = area_on_screen(display, window);
    if (!place || title.empty() || !can_be_seen(*place)) continue;
    windows.push_back({.id = window, .title = std::move(title), .area = *place});
  }
  return windows;
}

}  // namespace framewire::x11
