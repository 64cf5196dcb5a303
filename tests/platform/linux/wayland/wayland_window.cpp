#include "platform/linux/wayland/wayland_window.hpp"

#include <xdg-shell.h>

#include <list>
#include <map>
#include <stdexcept>
#include <xdg-shell.inc>

#include "os/posix/shared_memory.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::test {
namespace {

using wayland::own;
using wayland::Proxy;

struct WindowBuffer {
  WindowBuffer(wl_shm* shm, Size size)
      : memory(sizeof(Pixel) * area(size)),
        pixels{reinterpret_cast<Pixel*>(memory.data()), size.width, size},
        stale(rect_of(size)) {
    static constexpr wl_buffer_listener kListener{
        .release = [](void* self, wl_buffer*) { static_cast<WindowBuffer*>(self)->busy = false; }};
    const auto pool = own(wl_shm_create_pool(shm, memory.take_file().get(), 4 * size.width * size.height),
                          wl_shm_pool_destroy);
    proxy = own(wl_shm_pool_create_buffer(pool.get(), 0, size.width, size.height, 4 * size.width,
                                          WL_SHM_FORMAT_XRGB8888),
                wl_buffer_destroy);
    wl_buffer_add_listener(proxy.get(), &kListener, this);
  }

  SharedMemory memory;
  MutableImageView pixels;
  Region stale;
  Proxy<wl_buffer> proxy;
  bool busy = false;
};

void check(int result) {
  if (result < 0) throw std::runtime_error("the test's window lost its compositor");
}

}  // namespace

struct WaylandWindow::Impl {
  template <typename T>
  void bind(Proxy<T>& proxy, const wl_interface& wanted, std::uint32_t version, void (*destroy)(T*)) {
    proxy = own(static_cast<T*>(wl_registry_bind(registry.get(), globals.at(wanted.name), &wanted, version)),
                destroy);
  }

  Handle<wl_display, wl_display_disconnect> display;
  Proxy<wl_registry> registry;
  std::map<std::string, std::uint32_t> globals;
  Proxy<wl_compositor> compositor;
  Proxy<wl_shm> shm;
  Proxy<xdg_wm_base> shell;
  std::list<WindowBuffer> buffers;
  Proxy<wl_surface> surface;
  Proxy<xdg_surface> role;
  Proxy<xdg_toplevel> toplevel;
  Proxy<wl_callback> unshown;
  bool configured = false;
};

WaylandWindow::WaylandWindow(const std::string& socket_path, bool fullscreen)
    : impl_(std::make_unique<Impl>()) {
  static constexpr wl_registry_listener kRegistryListener{
      .global = [](void* impl, wl_registry*, std::uint32_t global, const char* interface,
                   std::uint32_t) { static_cast<Impl*>(impl)->globals[interface] = global; },
      .global_remove = [](void*, wl_registry*, std::uint32_t) {}};
  static constexpr xdg_wm_base_listener kShellListener{
      .ping = [](void*, xdg_wm_base* shell, std::uint32_t serial) { xdg_wm_base_pong(shell, serial); }};
  static constexpr xdg_surface_listener kRoleListener{
      .configure = [](void* impl, xdg_surface* role, std::uint32_t serial) {
        xdg_surface_ack_configure(role, serial);
        static_cast<Impl*>(impl)->configured = true;
      }};

  Impl& self = *impl_;
  self.display.reset(wl_display_connect(socket_path.c_str()));
  check(self.display ? 0 : -1);
  self.registry = own(wl_display_get_registry(self.display.get()), wl_registry_destroy);
  wl_registry_add_listener(self.registry.get(), &kRegistryListener, &self);
  check(wl_display_roundtrip(self.display.get()));
  self.bind(self.compositor, wl_compositor_interface, 4, wl_compositor_destroy);
  self.bind(self.shm, wl_shm_interface, 1, wl_shm_destroy);
  self.bind(self.shell, xdg_wm_base_interface, 1, xdg_wm_base_destroy);
  xdg_wm_base_add_listener(self.shell.get(), &kShellListener, nullptr);

  self.surface = own(wl_compositor_create_surface(self.compositor.get()), wl_surface_destroy);
  self.role = own(xdg_wm_base_get_xdg_surface(self.shell.get(), self.surface.get()), xdg_surface_destroy);
  xdg_surface_add_listener(self.role.get(), &kRoleListener, &self);
  self.toplevel = own(xdg_surface_get_toplevel(self.role.get()), xdg_toplevel_destroy);
  xdg_toplevel_set_title(self.toplevel.get(), kTitle);
  if (fullscreen) xdg_toplevel_set_fullscreen(self.toplevel.get(), nullptr);
  wl_surface_commit(self.surface.get());
  while (!self.configured) check(wl_display_dispatch(self.display.get()));
}

WaylandWindow::~WaylandWindow() = default;

void WaylandWindow::show(ImageView picture, const Region& changed) {
  static constexpr wl_callback_listener kShownListener{
      .done = [](void* impl, wl_callback*, std::uint32_t) { static_cast<Impl*>(impl)->unshown.reset(); }};
  Impl& self = *impl_;
  check(wl_display_roundtrip(self.display.get()));
  WindowBuffer* buffer = nullptr;
  for (WindowBuffer& each : self.buffers) {
    each.stale |= changed;
    if (!each.busy && each.pixels.size == picture.size) buffer = &each;
  }
  if (!buffer) buffer = &self.buffers.emplace_back(self.shm.get(), picture.size);
  copy_pixels(picture, buffer->pixels, std::exchange(buffer->stale, {}) & picture.bounds());
  buffer->busy = true;

  wl_surface* const surface = self.surface.get();
  wl_surface_attach(surface, buffer->proxy.get(), 0, 0);
  for (const Rect rect : changed) wl_surface_damage_buffer(surface, rect.x, rect.y, rect.width, rect.height);
  self.unshown = own(wl_surface_frame(surface), wl_callback_destroy);
  wl_callback_add_listener(self.unshown.get(), &kShownListener, &self);
  wl_surface_commit(surface);
  check(wl_display_roundtrip(self.display.get()));
}

void WaylandWindow::wait_until_shown() {
  while (impl_->unshown) check(wl_display_dispatch(impl_->display.get()));
}

}  // namespace framewire::test
