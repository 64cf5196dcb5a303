#include "capture/linux/fake_compositor.hpp"

#include <poll.h>
#include <screencopy-server.h>
#include <wayland-server.h>
#include <xdg-output-server.h>

#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "base/handle.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

void destroy(wl_client*, wl_resource* resource) { wl_resource_destroy(resource); }

}  // namespace

struct FakeCompositor::Impl {
  // A copy that waits for damage.
  struct Waiting {
    wl_resource* buffer;
    wl_client* client;
  };

  static Impl& of(wl_resource* resource) { return *static_cast<Impl*>(wl_resource_get_user_data(resource)); }

  wl_resource* create(wl_client* client, const wl_interface& interface, int version, std::uint32_t id,
                      const void* requests) {
    wl_resource* resource = wl_resource_create(client, &interface, version, id);
    wl_resource_set_implementation(resource, requests, this,
                                   [](wl_resource* gone) { of(gone).waiting.erase(gone); });
    return resource;
  }

  static void bind_output(wl_client* client, void* data, std::uint32_t version, std::uint32_t id) {
    Impl& self = *static_cast<Impl*>(data);
    wl_resource* output = self.create(client, wl_output_interface, version, id, nullptr);
    wl_output_send_mode(output, WL_OUTPUT_MODE_CURRENT, self.options.size.width, self.options.size.height,
                        60000);
  }

  static void bind_layouts(wl_client* client, void* self, std::uint32_t version, std::uint32_t id) {
    static constexpr struct zxdg_output_v1_interface kLayoutRequests = {destroy};
    static constexpr struct zxdg_output_manager_v1_interface kRequests = {
        destroy, [](wl_client* caller, wl_resource* manager, std::uint32_t layout_id, wl_resource*) {
          wl_resource* layout =
              of(manager).create(caller, zxdg_output_v1_interface, 2, layout_id, &kLayoutRequests);
          const Size size = of(manager).options.size;
          zxdg_output_v1_send_logical_size(layout, size.width, size.height);
          zxdg_output_v1_send_name(layout, "FAKE-1");
        }};
    static_cast<Impl*>(self)->create(client, zxdg_output_manager_v1_interface, version, id, &kRequests);
  }

  static void bind_screencopy(wl_client* client, void* self, std::uint32_t version, std::uint32_t id) {
    static constexpr struct zwlr_screencopy_frame_v1_interface kFrameRequests = {
        .copy =
            [](wl_client* caller, wl_resource* frame, wl_resource* buffer) {
              of(frame).copy(frame, {buffer, caller});
            },
        .destroy = destroy,
        .copy_with_damage =
            [](wl_client* caller, wl_resource* frame, wl_resource* buffer) {
              of(frame).waiting[frame] = {buffer, caller};
            }};
    static constexpr struct zwlr_screencopy_manager_v1_interface kRequests = {
        .capture_output =
            [](wl_client* caller, wl_resource* manager, std::uint32_t frame_id, int, wl_resource*) {
              const Options& wanted = of(manager).options;
              zwlr_screencopy_frame_v1_send_buffer(
                  of(manager).create(caller, zwlr_screencopy_frame_v1_interface, 2, frame_id,
                                     &kFrameRequests),
                  wanted.shm_format, wanted.size.width, wanted.size.height,
                  4 * (wanted.size.width + wanted.padding_px));
            },
        .destroy = destroy};
    static_cast<Impl*>(self)->create(client, zwlr_screencopy_manager_v1_interface, version, id, &kRequests);
  }

  void copy(wl_resource* frame, Waiting request) {
    if (options.copies_fail) return zwlr_screencopy_frame_v1_send_failed(frame);
    const auto [width, height] = options.size;
    auto* to = static_cast<Pixel*>(wl_shm_buffer_get_data(wl_shm_buffer_get(request.buffer)));
    for (int y = 0; y < height; ++y, to += width + options.padding_px) {
      const Pixel* from = picture.view().row(options.y_inverted ? height - 1 - y : y);
      for (int x = 0; x < width; ++x) {
        to[x] = options.shm_format == WL_SHM_FORMAT_XRGB8888 ? from[x] : __builtin_bswap32(from[x] << 8);
      }
    }
    zwlr_screencopy_frame_v1_send_flags(frame, options.y_inverted);
    for (const Rect rect : std::exchange(damage[request.client], {})) {
      zwlr_screencopy_frame_v1_send_damage(frame, rect.x, rect.y, rect.width, rect.height);
    }
    zwlr_screencopy_frame_v1_send_ready(frame, 0, 0, 0);
  }

  void serve(const std::stop_token& stop) {
    wl_event_loop* const loop = wl_display_get_event_loop(display.get());
    for (pollfd events{wl_event_loop_get_fd(loop), POLLIN, 0}; !stop.stop_requested(); poll(&events, 1, 5)) {
      const std::lock_guard lock(mutex);
      wl_event_loop_dispatch(loop, 0);
      std::erase_if(waiting, [&](const auto& entry) {
        if (damage[entry.second.client].empty()) return false;
        copy(entry.first, entry.second);
        return true;
      });
      wl_display_flush_clients(display.get());
    }
    wl_display_destroy_clients(display.get());
  }

  Options options;
  TempFolder folder;
  std::mutex mutex;
  Image picture;
  wl_global* output_global = nullptr;
  std::map<wl_client*, Region> damage;
  std::map<wl_resource*, Waiting> waiting;
  Handle<wl_display, wl_display_destroy> display{wl_display_create()};
  std::jthread thread;
};

FakeCompositor::FakeCompositor(const Options& options) : impl_(std::make_unique<Impl>()) {
  Impl& self = *impl_;
  self.options = options;
  self.picture = solid_image(options.size, 0);
  wl_display* const display = self.display.get();
  wl_display_add_socket(display, socket_path().c_str());
  wl_display_init_shm(display);
  wl_display_add_shm_format(display, options.shm_format);
  set_plugged_in(true);
  wl_global_create(display, &zxdg_output_manager_v1_interface, 2, &self, Impl::bind_layouts);
  if (options.screencopy) {
    wl_global_create(display, &zwlr_screencopy_manager_v1_interface, 2, &self, Impl::bind_screencopy);
  }
  self.thread = std::jthread([&self](const std::stop_token& stop) { self.serve(stop); });
}

FakeCompositor::~FakeCompositor() = default;

std::string FakeCompositor::socket_path() const { return impl_->folder / "wayland"; }

void FakeCompositor::set_plugged_in(bool plugged_in) {
  Impl& self = *impl_;
  const std::lock_guard lock(self.mutex);
  if (!plugged_in) return wl_global_remove(self.output_global);
  self.output_global =
      wl_global_create(self.display.get(), &wl_output_interface, 2, &self, Impl::bind_output);
}

void FakeCompositor::show(ImageView picture, const Region& changed) {
  const std::lock_guard lock(impl_->mutex);
  impl_->picture = copy_of(picture);
  for (auto& [client, damage] : impl_->damage) damage |= changed;
}

}  // namespace framewire::test
