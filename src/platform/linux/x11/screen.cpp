#include "platform/linux/x11/screen.hpp"

#include <xcb/randr.h>

#include <algorithm>
#include <span>

#include "capture/target.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {
namespace {

Owned<xcb_get_geometry_reply_t> root_geometry(const Display& display) {
  auto geometry = display.reply(xcb_get_geometry_reply, xcb_get_geometry(display.get(), display.root()));
  if (!geometry) throw lost("the X server does not tell the screen's size");
  return geometry;
}

std::string atom_name(const Display& display, xcb_atom_t atom) {
  const auto name = display.reply(xcb_get_atom_name_reply, xcb_get_atom_name(display.get(), atom));
  return name ? std::string(xcb_get_atom_name_name(name.get()), name->name_len) : "";
}

double refresh_hz(const xcb_randr_mode_info_t& mode) {
  double lines = mode.vtotal;
  if (mode.mode_flags & XCB_RANDR_MODE_FLAG_DOUBLE_SCAN) lines *= 2;
  if (mode.mode_flags & XCB_RANDR_MODE_FLAG_INTERLACE) lines /= 2;
  return lines > 0 && mode.htotal > 0 ? mode.dot_clock / (lines * mode.htotal) : 0;
}

double refresh_hz(const Display& display, const xcb_randr_get_screen_resources_current_reply_t& resources,
                  xcb_randr_output_t output) {
  const auto info = display.reply(xcb_randr_get_output_info_reply,
                                  xcb_randr_get_output_info(display.get(), output, XCB_CURRENT_TIME));
  if (!info || info->crtc == XCB_NONE) return 0;
  const auto crtc = display.reply(xcb_randr_get_crtc_info_reply,
                                  xcb_randr_get_crtc_info(display.get(), info->crtc, XCB_CURRENT_TIME));
  if (!crtc) return 0;
  const std::span modes(xcb_randr_get_screen_resources_current_modes(&resources), resources.num_modes);
  const auto mode = std::ranges::find(modes, crtc->mode, &xcb_randr_mode_info_t::id);
  return mode == modes.end() ? 0 : refresh_hz(*mode);
}

std::vector<MonitorInfo> randr_monitors(const Display& display, Rect screen) {
  xcb_connection_t* const c = display.get();
  const auto list =
      display.reply(xcb_randr_get_monitors_reply, xcb_randr_get_monitors(c, display.root(), true));
  const auto resources = display.reply(xcb_randr_get_screen_resources_current_reply,
                                       xcb_randr_get_screen_resources_current(c, display.root()));
  std::vector<MonitorInfo> monitors;
  if (!list || !resources) return monitors;
  for (auto each = xcb_randr_get_monitors_monitors_iterator(list.get()); each.rem;
       xcb_randr_monitor_info_next(&each)) {
    const xcb_randr_monitor_info_t& info = *each.data;
    MonitorInfo monitor{.name = atom_name(display, info.name),
                        .area = intersection({info.x, info.y, info.width, info.height}, screen),
                        .primary = info.primary != 0};
    for (const xcb_randr_output_t output : std::span(xcb_randr_monitor_info_outputs(&info), info.nOutput)) {
      monitor.refresh_hz = std::max(monitor.refresh_hz, refresh_hz(display, *resources, output));
    }
    if (!monitor.area.empty()) monitors.push_back(std::move(monitor));
  }
  return monitors;
}

PackedFormat root_format(const Display& display) {
  const auto attributes = display.reply(xcb_get_window_attributes_reply,
                                        xcb_get_window_attributes(display.get(), display.root()));
  if (!attributes) throw lost("the X server does not describe its screen");
  return display.format_of(attributes->visual);
}

class ScreenTarget : public Target {
 public:
  ScreenTarget(const Display& display, const CaptureOptions& options, TargetIdentity& identity)
      : display_(display), options_(options), identity_(identity) {
    check_screen_is_readable(display);
    watch_monitors(display);
  }

  xcb_window_t window() const override { return display_.root(); }

  Placement locate() override {
    const DesktopArea chosen = identity_.area(list_monitors(display_), options_);
    return {.area = chosen.area,
            .depth = root_geometry(display_)->depth,
            .format = root_format(display_),
            .on_gpu = display_.extensions().gpu,
            .refresh_hz = chosen.refresh_hz};
  }

  bool handle(const xcb_generic_event_t& event) override { return changes_monitors(display_, event); }

 private:
  const Display& display_;
  CaptureOptions options_;
  TargetIdentity& identity_;
};

}  // namespace

std::vector<MonitorInfo> list_monitors(const Display& display) {
  const auto geometry = root_geometry(display);
  const Rect screen{0, 0, geometry->width, geometry->height};
  std::vector<MonitorInfo> monitors;
  if (display.extensions().monitors) monitors = randr_monitors(display, screen);
  if (monitors.empty()) monitors.push_back({.name = "screen", .area = screen});
  if (std::ranges::none_of(monitors, &MonitorInfo::primary)) monitors.front().primary = true;
  return monitors;
}

void watch_monitors(const Display& display) {
  // Monitors that are set by hand change with no RandR event, only a ConfigureNotify.
  display.add_events(display.root(), XCB_EVENT_MASK_STRUCTURE_NOTIFY);
  if (display.extensions().monitors) {
    xcb_randr_select_input(display.get(), display.root(), XCB_RANDR_NOTIFY_MASK_SCREEN_CHANGE);
  }
}

bool changes_monitors(const Display& display, const xcb_generic_event_t& event) {
  if (type_of(event) == display.extensions().screen_event) return true;
  const auto* configured = event_as<xcb_configure_notify_event_t>(event, XCB_CONFIGURE_NOTIFY);
  return configured && configured->window == display.root();
}

bool is_root_readable(const Display& display) {
  const auto probe = xcb_get_image(display.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, display.root(), 0, 0, 1, 1, ~0U);
  return display.reply(xcb_get_image_reply, probe) != nullptr;
}

void check_screen_is_readable(const Display& display) {
  root_format(display);
  if (!is_root_readable(display)) {
    throw unavailable(
        "this X server's screen cannot be read, as under XWayland: use the backend wayland or portal");
  }
}

std::unique_ptr<Target> make_screen_target(const Display& display, const CaptureOptions& options,
                                           TargetIdentity& identity) {
  return std::make_unique<ScreenTarget>(display, options, identity);
}

}  // namespace framewire::x11
