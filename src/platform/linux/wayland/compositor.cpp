#include "platform/linux/wayland/compositor.hpp"

#include <fcntl.h>
#include <xdg-output.h>

#include <algorithm>
#include <cmath>

#include "platform/linux/common/desktop.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire::wayland {
namespace {

// libwayland's own way of connecting prints its complaints.
wl_display* connect(const std::string& path) {
  if (path.empty())
    throw unavailable("there is no Wayland display (WAYLAND_DISPLAY or XDG_RUNTIME_DIR is not set)");
  const Descriptor socket = connect_to_socket(path);
  wl_display* display = socket ? wl_display_connect_to_fd(fcntl(socket.get(), F_DUPFD_CLOEXEC, 0)) : nullptr;
  if (!display) throw unavailable("no Wayland compositor answers at " + path + ": check WAYLAND_DISPLAY");
  return display;
}

Compositor& self(void* data) { return *static_cast<Compositor*>(data); }

Size upright_size(const Compositor::Output& output) {
  return rotated(output.mode, output.orientation.rotation);
}

}  // namespace

Compositor::Compositor(const std::string& socket_path, const std::stop_token& stop, Duration answer_timeout)
    : waiter_(stop),
      display_(connect(socket_path)),
      registry_(own(wl_display_get_registry(display_.get()), wl_registry_destroy)),
      heartbeat_("the Wayland compositor", answer_timeout) {
  static constexpr wl_registry_listener kListener{
      .global = [](void* data, wl_registry*, std::uint32_t global, const char* interface,
                   std::uint32_t version) { self(data).add_global(global, interface, version); },
      .global_remove =
          [](void* data, wl_registry*, std::uint32_t global) {
            self(data).outputs_changed_ |=
                std::ranges::count(self(data).outputs_, global, &Output::global) > 0;
          }};
  wl_registry_add_listener(registry_.get(), &kListener, this);
  sync();
  shm_ = bind(wl_shm_interface, 1, wl_shm_destroy);
  layouts_ = bind(zxdg_output_manager_v1_interface, 2, zxdg_output_manager_v1_destroy);
  watching_ = true;
  for (Output& output : outputs_) watch(output);
  sync();
  if (outputs_changed_) throw lost("the monitors changed");
  connected_ = true;
}

bool Compositor::offers(const wl_interface& interface, std::uint32_t version) const {
  const auto found = globals_.find(interface.name);
  return found != globals_.end() && found->second.version >= version;
}

void* Compositor::bind_global(const wl_interface& interface, std::uint32_t version) const {
  if (!offers(interface, version)) {
    throw unavailable(std::string("this compositor lacks ") + interface.name + ": use the backend portal");
  }
  return wl_registry_bind(registry_.get(), globals_.at(interface.name).name, &interface, version);
}

void Compositor::add_global(std::uint32_t global, std::string_view interface, std::uint32_t version) {
  if (interface != wl_output_interface.name) {
    globals_[std::string(interface)] = {global, version};
  } else if (watching_) {
    outputs_changed_ = true;
  } else {
    outputs_.push_back({.global = global});
  }
}

// Compositors repeat what has not changed.
template <typename T>
void Compositor::update(T& field, const T& value) {
  outputs_changed_ |= connected_ && field != value;
  field = value;
}

Compositor::Output& Compositor::output_of(const void* proxy) {
  return *std::ranges::find_if(
      outputs_, [&](const Output& each) { return each.proxy.get() == proxy || each.layout.get() == proxy; });
}

void Compositor::watch(Output& output) {
  static constexpr wl_output_listener kOutputListener{
      .geometry =
          [](void* data, wl_output* proxy, int, int, int, int, int, const char*, const char*, int transform) {
            self(data).update(self(data).output_of(proxy).orientation, Orientation::undoing(transform));
          },
      .mode =
          [](void* data, wl_output* proxy, std::uint32_t flags, int width, int height, int millihertz) {
            if (!(flags & WL_OUTPUT_MODE_CURRENT)) return;
            self(data).update(self(data).output_of(proxy).mode, {width, height});
            self(data).update(self(data).output_of(proxy).refresh_hz, millihertz / 1000.0);
          },
      .done = [](void*, wl_output*) {},
      .scale = [](void*, wl_output*, int) {}};
  static constexpr zxdg_output_v1_listener kLayoutListener{
      .logical_position =
          [](void* data, zxdg_output_v1* proxy, int x, int y) {
            self(data).update(self(data).output_of(proxy).logical_origin, {x, y});
          },
      .logical_size =
          [](void* data, zxdg_output_v1* proxy, int width, int height) {
            self(data).update(self(data).output_of(proxy).logical_size, {width, height});
          },
      .done = [](void*, zxdg_output_v1*) {},
      .name = [](void* data, zxdg_output_v1* proxy,
                 const char* name) { self(data).output_of(proxy).name = name; },
      .description = [](void*, zxdg_output_v1*, const char*) {}};

  output.proxy =
      own(static_cast<wl_output*>(wl_registry_bind(registry_.get(), output.global, &wl_output_interface, 2)),
          wl_output_destroy);
  wl_output_add_listener(output.proxy.get(), &kOutputListener, this);
  output.layout =
      own(zxdg_output_manager_v1_get_xdg_output(layouts_.get(), output.proxy.get()), zxdg_output_v1_destroy);
  zxdg_output_v1_add_listener(output.layout.get(), &kLayoutListener, this);
}

// Wayland lays outputs out in logical units. Multiplying their places by the largest scale leaves each output
// room for its own pixels.
std::vector<MonitorInfo> Compositor::monitors() const {
  double scale = 0;
  for (const Output& output : outputs_) {
    scale = std::max(scale, 1.0 * upright_size(output).width / std::max(output.logical_size.width, 1));
  }
  const auto spread = [&](int logical) { return static_cast<int>(std::lround(logical * scale)); };
  std::vector<MonitorInfo> monitors;
  for (const Output& output : outputs_) {
    const Point origin{spread(output.logical_origin.x), spread(output.logical_origin.y)};
    monitors.push_back({.name = output.name,
                        .area = rect_at(origin, upright_size(output)),
                        .refresh_hz = output.refresh_hz,
                        .primary = monitors.empty()});
  }
  return monitors;
}

// A failure shows in the next read, and our few requests never fill the socket.
void Compositor::flush() { wl_display_flush(display_.get()); }

bool Compositor::dispatch(TimePoint deadline) {
  wl_display* const display = display_.get();
  flush();
  while (!waiter_.wait(std::min(deadline, heartbeat_.due()), wl_display_get_fd(display))) {
    if (waiter_.stopped()) return false;
    // The answer is read like any event, also when nothing listens for it.
    heartbeat_.check([&] { wl_callback_destroy(wl_display_sync(display)); });
    flush();
    if (Clock::now() >= deadline) return false;
  }
  heartbeat_.hear();
  if ((wl_display_prepare_read(display) == 0 && wl_display_read_events(display) < 0) ||
      wl_display_dispatch_pending(display) < 0) {
    throw lost("the Wayland compositor went away");
  }
  return true;
}

void Compositor::wake() {
  wl_callback_destroy(wl_display_sync(display_.get()));
  flush();
}

void Compositor::sync() {
  static constexpr wl_callback_listener kListener{
      .done = [](void* done, wl_callback*, std::uint32_t) { *static_cast<bool*>(done) = true; }};
  bool done = false;
  const Proxy<wl_callback> callback = own(wl_display_sync(display_.get()), wl_callback_destroy);
  wl_callback_add_listener(callback.get(), &kListener, &done);
  while (!done) {
    if (!dispatch(kNever)) throw lost("the capture was stopped");
  }
}

}  // namespace framewire::wayland
