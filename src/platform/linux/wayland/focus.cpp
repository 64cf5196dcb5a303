#include "platform/linux/wayland/focus.hpp"

#include <foreign-toplevel.h>

#include <algorithm>
#include <list>
#include <set>
#include <span>

namespace framewire::wayland {
namespace {

struct ForeignToplevel {
  Proxy<zwlr_foreign_toplevel_handle_v1> handle;
  std::set<wl_output*> outputs;
  bool has_focus = false;
};

void add_foreign_toplevel(std::list<ForeignToplevel>& toplevels, zwlr_foreign_toplevel_handle_v1* handle) {
  using Object = zwlr_foreign_toplevel_handle_v1;
  static constexpr zwlr_foreign_toplevel_handle_v1_listener kListener{
      .title = [](void*, Object*, const char*) {},
      .app_id = [](void*, Object*, const char*) {},
      .output_enter = [](void* data, Object*,
                         wl_output* output) { static_cast<ForeignToplevel*>(data)->outputs.insert(output); },
      .output_leave = [](void* data, Object*,
                         wl_output* output) { static_cast<ForeignToplevel*>(data)->outputs.erase(output); },
      .state =
          [](void* data, Object*, wl_array* array) {
            const std::span states(static_cast<const std::uint32_t*>(array->data),
                                   array->size / sizeof(std::uint32_t));
            static_cast<ForeignToplevel*>(data)->has_focus =
                std::ranges::count(states, ZWLR_FOREIGN_TOPLEVEL_HANDLE_V1_STATE_ACTIVATED) > 0;
          },
      .done = [](void*, Object*) {},
      .closed = [](void* data, Object*) { static_cast<ForeignToplevel*>(data)->has_focus = false; }};
  toplevels.push_back({.handle = own(handle, zwlr_foreign_toplevel_handle_v1_destroy)});
  zwlr_foreign_toplevel_handle_v1_add_listener(handle, &kListener, &toplevels.back());
}

// The list is asked for anew each time, since nobody would read its changes between two keys.
std::list<ForeignToplevel> list_foreign_toplevels(Compositor& compositor) {
  static constexpr zwlr_foreign_toplevel_manager_v1_listener kListener{
      .toplevel =
          [](void* data, zwlr_foreign_toplevel_manager_v1*, zwlr_foreign_toplevel_handle_v1* handle) {
            add_foreign_toplevel(*static_cast<std::list<ForeignToplevel>*>(data), handle);
          },
      .finished = [](void*, zwlr_foreign_toplevel_manager_v1*) {}};
  std::list<ForeignToplevel> toplevels;
  const auto manager = compositor.bind(zwlr_foreign_toplevel_manager_v1_interface, 1,
                                       zwlr_foreign_toplevel_manager_v1_destroy);
  zwlr_foreign_toplevel_manager_v1_add_listener(manager.get(), &kListener, &toplevels);
  zwlr_foreign_toplevel_manager_v1_stop(manager.get());
  compositor.sync();
  return toplevels;
}

}  // namespace

bool tells_focus(const Compositor& compositor) {
  return compositor.offers(zwlr_foreign_toplevel_manager_v1_interface);
}

std::optional<Rect> focused_monitors(Compositor& compositor) {
  const std::vector<MonitorInfo> monitors = compositor.monitors();
  std::optional<Rect> box;
  for (const ForeignToplevel& toplevel : list_foreign_toplevels(compositor)) {
    if (!toplevel.has_focus) continue;
    box = box.value_or(Rect{});
    for (std::size_t i = 0; i < monitors.size(); ++i) {
      if (toplevel.outputs.contains(compositor.outputs()[i].proxy.get()))
        box = bounding(*box, monitors[i].area);
    }
  }
  return box;
}

}  // namespace framewire::wayland
