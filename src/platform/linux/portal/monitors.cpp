#include "platform/linux/portal/monitors.hpp"

#include <algorithm>
#include <utility>

#include "platform/linux/common/desktop.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::portal {

Monitors::Monitors(std::stop_token stop) : stop_(std::move(stop)) {}
Monitors::~Monitors() = default;

std::vector<Monitor> Monitors::list() {
  if (compositor_) compositor_->sync();
  if (!compositor_ || compositor_->outputs_changed()) {
    compositor_ = std::make_unique<wayland::Compositor>(wayland_socket_path(), stop_);
  }
  std::vector<Monitor> monitors;
  for (const wayland::Compositor::Output& output : compositor_->outputs()) {
    const Rect logical_area = rect_at(output.logical_origin, output.logical_size);
    if (std::ranges::count(monitors, logical_area, &Monitor::logical_area) > 0) continue;
    monitors.push_back({output.name, logical_area, area(output.mode) != area(logical_area)});
  }
  return monitors;
}

}  // namespace framewire::portal
