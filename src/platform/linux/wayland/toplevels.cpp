#include "platform/linux/wayland/toplevels.hpp"

#include <image-copy-capture.h>

#include <algorithm>
#include <functional>

#include "base/unicode.hpp"
#include "platform/linux/common/failure.hpp"

namespace framewire::wayland {
namespace {

// The id is short enough to type, and to be exact as a number in JSON.
std::uint64_t id_of(const Toplevels::Toplevel& toplevel) {
  return std::hash<std::string>()(toplevel.identifier) & 0xffffffff;
}

}  // namespace

bool Toplevels::are_offered(const Compositor& compositor) {
  return compositor.offers(ext_foreign_toplevel_list_v1_interface) &&
         compositor.offers(ext_foreign_toplevel_image_capture_source_manager_v1_interface);
}

Toplevels::Toplevels(Compositor& compositor) {
  if (!are_offered(compositor)) throw unavailable("this compositor shares a window only through the portal");
  static constexpr ext_foreign_toplevel_list_v1_listener kListener{
      .toplevel = [](void* data, ext_foreign_toplevel_list_v1*,
                     ext_foreign_toplevel_handle_v1* handle) { static_cast<Toplevels*>(data)->add(handle); },
      .finished = [](void*, ext_foreign_toplevel_list_v1*) {}};
  list_ = compositor.bind(ext_foreign_toplevel_list_v1_interface, 1, ext_foreign_toplevel_list_v1_destroy);
  ext_foreign_toplevel_list_v1_add_listener(list_.get(), &kListener, this);
  compositor.sync();
  // Windows that come later are of no use, and would pile up.
  ext_foreign_toplevel_list_v1_stop(list_.get());
}

void Toplevels::add(ext_foreign_toplevel_handle_v1* handle) {
  using Object = ext_foreign_toplevel_handle_v1;
  static constexpr ext_foreign_toplevel_handle_v1_listener kListener{
      .closed = [](void* data, Object*) { static_cast<Toplevel*>(data)->closed = true; },
      .done = [](void*, Object*) {},
      .title = [](void* data, Object*, const char* title) { static_cast<Toplevel*>(data)->title = title; },
      .app_id = [](void* data, Object*,
                   const char* app_id) { static_cast<Toplevel*>(data)->app_id = app_id; },
      .identifier = [](void* data, Object*,
                       const char* identifier) { static_cast<Toplevel*>(data)->identifier = identifier; }};
  toplevels_.push_back({.handle = own(handle, ext_foreign_toplevel_handle_v1_destroy)});
  ext_foreign_toplevel_handle_v1_add_listener(handle, &kListener, &toplevels_.back());
}

std::vector<WindowInfo> Toplevels::windows() const {
  std::vector<WindowInfo> windows;
  for (const Toplevel& each : toplevels_) {
    if (!each.closed) windows.push_back({.id = id_of(each), .title = valid_utf8(each.title)});
  }
  return windows;
}

const Toplevels::Toplevel* Toplevels::find(std::uint64_t window) const {
  const auto found = std::ranges::find(toplevels_, window, id_of);
  return found == toplevels_.end() || found->closed ? nullptr : &*found;
}

}  // namespace framewire::wayland
