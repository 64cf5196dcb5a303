#include "platform/linux/x11/window.hpp"

#include <algorithm>
#include <vector>

#include "capture/target.hpp"
#include "platform/linux/common/failure.hpp"
#include "platform/linux/x11/own_pixels.hpp"
#include "platform/linux/x11/popups.hpp"
#include "platform/linux/x11/screen.hpp"
#include "platform/linux/x11/window_tree.hpp"

namespace framewire::x11 {
namespace {

double fastest_refresh_hz(const Display& display) {
  return std::ranges::max(list_monitors(display), {}, &MonitorInfo::refresh_hz).refresh_hz;
}

// TargetIdentity decides at the reopening whether that ends the share.
SourceFailure window_closed() { return lost("the window was closed"); }

// A window manager may move or hide its frame alone, and the window inside hears nothing of that. The root
// tells of popups, and of the windows that cover this one.
std::vector<xcb_window_t> watch_ancestry(const Display& display, xcb_window_t window) {
  display.add_events(display.root(), XCB_EVENT_MASK_SUBSTRUCTURE_NOTIFY);
  display.add_events(window, XCB_EVENT_MASK_STRUCTURE_NOTIFY | XCB_EVENT_MASK_PROPERTY_CHANGE);
  std::vector<xcb_window_t> windows = ancestry(display, window);
  // The next opening tells whether it was the window that went, or only a frame.
  if (windows.empty()) throw lost("the window or its frame was destroyed");
  for (const xcb_window_t each : windows) display.add_events(each, XCB_EVENT_MASK_STRUCTURE_NOTIFY);
  return windows;
}

class WindowTarget : public Target {
 public:
  WindowTarget(const Display& display, xcb_window_t window, const CaptureOptions& options)
      : display_(display), window_(window), options_(options) {
    if (!own_pixels_.window_exists()) throw window_closed();
    watch_monitors(display);
  }

  xcb_window_t window() const override { return window_; }

  Placement locate() override {
    xcb_connection_t* const c = display_.get();
    const auto state = display_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(c, window_));
    const auto geometry = display_.reply(xcb_get_geometry_reply, xcb_get_geometry(c, window_));
    const std::optional<Rect> on_screen = area_on_screen(display_, window_);
    if (!state || !geometry || !on_screen) throw window_closed();
    if (state->map_state != XCB_MAP_STATE_VIEWABLE || is_marked_hidden()) {
      throw hidden("the window is minimised");
    }
    // The window's popups stay where they are on the screen.
    moved_ |= origin_ != on_screen->origin();
    origin_ = on_screen->origin();
    area_ = select_region(on_screen->size(), options_);
    return {.area = area_,
            .depth = geometry->depth,
            .format = display_.format_of(state->visual),
            .on_gpu = display_.extensions().gpu,
            .refresh_hz = fastest_refresh_hz(display_)};
  }

  bool handle(const xcb_generic_event_t& event) override {
    // Minimising, closing and a new frame all begin with an unmapping, which takes the window's pixmap away.
    const auto* unmapped = event_as<xcb_unmap_notify_event_t>(event, XCB_UNMAP_NOTIFY);
    if (unmapped && is_in_ancestry(unmapped->window)) throw lost("the window was unmapped");

    own_pixels_.handle(event);
    popups_.handle(event);
    const auto* configured = event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY);
    const auto* property = event_as<xcb_property_notify_event_t>(event, XCB_PROPERTY_NOTIFY);
    return (configured && is_in_ancestry(configured->window)) ||
           (property && property->atom == state_atom_) || changes_monitors(display_, event);
  }

  // The program has been asked to paint the window. Until the program has done so, a part shows just the
  // background, or black.
  Duration settling_time() const override { return own_pixels_.is_complete() ? 100ms : 400ms; }

  std::optional<Point> pointer_position(Point on_screen, xcb_window_t over) const override {
    if (!is_in_ancestry(over) && !popups_.includes(over)) return std::nullopt;
    return on_screen - origin_;
  }

  void begin_frame() override {
    moved_ = false;
    popups_.copy();
    own_pixels_.begin_copy();
  }

  void finish_frame(Grab& grab) override {
    blacken_foreign_pixels(grab);
    popups_.paint(grab, origin_ + area_.origin());
  }

  bool needs_frame() const override {
    return moved_ || own_pixels_.changed_since_copy() || popups_.changed_since_copy();
  }

 private:
  bool is_in_ancestry(xcb_window_t window) const { return std::ranges::count(ancestry_, window) > 0; }

  // Compositing window managers keep minimised windows mapped.
  bool is_marked_hidden() const {
    return std::ranges::count(id_list(display_, window_, state_atom_), hidden_atom_) > 0;
  }

  void blacken_foreign_pixels(Grab& grab) {
    Region black = (Region(area_) - own_pixels_.in_copy()).translated(-area_.origin());
    for (const Rect rect : black) fill_pixels(grab.buffer->pixels.crop(rect), kOpaque);
    grab.buffer->stale |= black;
    if (black == black_) return;
    grab.damage |= (black | black_) & grab.pixels.bounds();
    black_ = std::move(black);
  }

  const Display& display_;
  xcb_window_t window_;
  CaptureOptions options_;
  xcb_atom_t state_atom_ = display_.atom("_NET_WM_STATE");
  xcb_atom_t hidden_atom_ = display_.atom("_NET_WM_STATE_HIDDEN");
  std::vector<xcb_window_t> ancestry_ = watch_ancestry(display_, window_);
  OwnPixels own_pixels_{display_, window_};
  Popups popups_{display_, window_, ancestry_.back()};

  Point origin_;  // on the screen
  bool moved_ = false;
  Rect area_;
  Region black_;  // in the last grab
};

}  // namespace

std::unique_ptr<Target> make_window_target(const Display& display, xcb_window_t window,
                                           const CaptureOptions& options) {
  if (!display.extensions().composite) {
    throw unavailable("this X server lacks Composite, which one window needs: capture a region instead");
  }
  return std::make_unique<WindowTarget>(display, window, options);
}

}  // namespace framewire::x11
