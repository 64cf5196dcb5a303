#pragma once

#include <list>
#include <string>
#include <vector>

#include "platform/linux/wayland/compositor.hpp"

struct ext_foreign_toplevel_handle_v1;
struct ext_foreign_toplevel_list_v1;

namespace framewire::wayland {

// The windows that a compositor lets us capture, through ext-foreign-toplevel-list. Throws SourceFailure.
class Toplevels {
 public:
  struct Toplevel {
    Proxy<ext_foreign_toplevel_handle_v1> handle;
    std::string identifier;  // One run of a compositor never uses one twice.
    std::string title;
    std::string app_id;
    bool closed = false;
  };

  static bool are_offered(const Compositor& compositor);

  explicit Toplevels(Compositor& compositor);
  Toplevels(const Toplevels&) = delete;
  Toplevels& operator=(const Toplevels&) = delete;

  // Wayland tells nobody where a window is, so the areas are empty.
  std::vector<WindowInfo> windows() const;
  // `window` is a WindowInfo's id. Returns null if the window has been closed.
  const Toplevel* find(std::uint64_t window) const;

 private:
  void add(ext_foreign_toplevel_handle_v1* handle);

  Proxy<ext_foreign_toplevel_list_v1> list_;
  std::list<Toplevel> toplevels_;
};

}  // namespace framewire::wayland
