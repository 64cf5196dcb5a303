#include "platform/linux/wayland/fake_compositor.hpp"

#include <control-server.h>
#include <image-copy-capture-server.h>
#include <screencopy-server.h>
#include <wayland-server.h>
#include <xdg-output-server.h>

#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>
#include <set>
#include <thread>
#include <utility>

#include "base/handle.hpp"
#include "image/rotate.hpp"
#include "os/posix/waiter.hpp"
#include "support/environment.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

using Word = std::uint32_t;

void destroy(wl_client*, wl_resource* resource) { wl_resource_destroy(resource); }

}  // namespace

struct FakeCompositor::Impl {
  // An output or a window.
  struct Screen {
    Impl* compositor = nullptr;
    std::string name;
    Image picture = solid_image({1, 1}, 0);
    wl_global* output = nullptr;
    int x = 0;
    std::optional<std::string> title;  // of a window that is open
    std::string app_id;
  };
  // What any protocol object stands for.
  struct Object {
    Screen* screen = nullptr;
    const wl_interface* interface = nullptr;
    wl_resource* parent = nullptr;  // a frame's manager or session
    wl_resource* buffer = nullptr;
    bool with_cursor = false;
    std::map<Screen*, Region> damage;  // since a manager's or a session's last copy
  };

  static Impl& of(wl_resource* resource) { return *static_cast<Impl*>(wl_resource_get_user_data(resource)); }
  static Object& object(wl_resource* resource) { return of(resource).objects.at(resource); }

  wl_resource* create(wl_client* client, const wl_interface& interface, Word id, const void* requests,
                      Object state) {
    wl_resource* resource = wl_resource_create(client, &interface, std::min(interface.version, 2), id);
    wl_resource_set_implementation(resource, requests, this, [](wl_resource* gone) {
      of(gone).objects.erase(gone);
      of(gone).waiting.remove(gone);
    });
    state.interface = &interface;
    objects[resource] = std::move(state);
    return resource;
  }

  template <const wl_interface& kInterface, const auto& kRequests>
  void offer() {
    wl_global_create(display.get(), &kInterface, std::min(kInterface.version, 2), this,
                     [](wl_client* client, void* self, Word, Word id) {
                       static_cast<Impl*>(self)->create(client, kInterface, id, &kRequests, {});
                     });
  }

  template <typename Send>
  void tell(const wl_interface& interface, const Screen& screen, Send send) {
    for (const auto& [resource, state] : objects) {
      if (state.interface == &interface && state.screen == &screen) send(resource);
    }
  }

  Screen& screen_named(const std::string& name) {
    return screens.try_emplace(name, Screen{.compositor = this, .name = name}).first->second;
  }
  Word buffer_transform(const Screen& screen) const {
    return screen.title || options.upright_buffers ? 0 : options.transform;
  }
  Rotation buffer_rotation(const Screen& screen) const { return inverse(Rotation(buffer_transform(screen))); }
  Size buffer_size(const Screen& screen) const {
    return rotated(screen.picture.size(), buffer_rotation(screen));
  }

  // Outputs

  void send_mode(wl_resource* output) const {
    const Size mode = rotated(object(output).screen->picture.size(), Rotation(options.transform));
    wl_output_send_mode(output, WL_OUTPUT_MODE_CURRENT, mode.width, mode.height, 1000 * refresh_hz);
  }

  static void bind_output(wl_client* client, void* data, Word, Word id) {
    auto* const screen = static_cast<Screen*>(data);
    Impl& self = *screen->compositor;
    wl_resource* output = self.create(client, wl_output_interface, id, nullptr, {.screen = screen});
    wl_output_send_geometry(output, 0, 0, 0, 0, 0, "", "", static_cast<int>(self.options.transform));
    self.send_mode(output);
  }

  static void get_layout(wl_client* client, wl_resource* manager, Word id, wl_resource* output) {
    static constexpr struct zxdg_output_v1_interface kRequests = {destroy};
    const Screen& screen = *object(output).screen;
    wl_resource* layout = of(manager).create(client, zxdg_output_v1_interface, id, &kRequests, {});
    zxdg_output_v1_send_logical_position(layout, screen.x, 0);
    zxdg_output_v1_send_logical_size(layout, screen.picture.size().width, screen.picture.size().height);
    zxdg_output_v1_send_name(layout, screen.name.c_str());
  }

  // wlr-screencopy

  static void capture_output(wl_client* client, wl_resource* manager, Word id, int cursor,
                             wl_resource* output) {
    static constexpr struct zwlr_screencopy_frame_v1_interface kRequests = {
        .copy =
            [](wl_client*, wl_resource* frame, wl_resource* buffer) {
              object(frame).buffer = buffer;
              of(frame).answer_screencopy(frame);
            },
        .destroy = destroy,
        .copy_with_damage =
            [](wl_client*, wl_resource* frame, wl_resource* buffer) {
              object(frame).buffer = buffer;
              of(frame).waiting.push_back(frame);
            }};
    Impl& self = of(manager);
    Screen* const screen = object(output).screen;
    wl_resource* frame = self.create(client, zwlr_screencopy_frame_v1_interface, id, &kRequests,
                                     {.screen = screen, .parent = manager, .with_cursor = cursor != 0});
    const auto [width, height] = self.buffer_size(*screen);
    zwlr_screencopy_frame_v1_send_buffer(frame, self.options.shm_format, width, height,
                                         4 * (width + self.options.padding_px));
  }

  void answer_screencopy(wl_resource* frame) {
    if (options.copies_fail) return zwlr_screencopy_frame_v1_send_failed(frame);
    // The client will see the new mode, and start again.
    if (!fill(object(frame))) return;
    zwlr_screencopy_frame_v1_send_flags(frame, options.y_inverted);
    for (const Rect rect : take_damage(object(frame))) {
      zwlr_screencopy_frame_v1_send_damage(frame, rect.x, rect.y, rect.width, rect.height);
    }
    zwlr_screencopy_frame_v1_send_ready(frame, 0, 0, 0);
  }

  // ext-image-copy-capture

  static void bind_toplevels(wl_client* client, void* data, Word, Word id) {
    static constexpr struct ext_foreign_toplevel_handle_v1_interface kHandleRequests = {destroy};
    static constexpr struct ext_foreign_toplevel_list_v1_interface kRequests = {
        [](wl_client*, wl_resource* list) { ext_foreign_toplevel_list_v1_send_finished(list); }, destroy};
    Impl& self = *static_cast<Impl*>(data);
    wl_resource* list = self.create(client, ext_foreign_toplevel_list_v1_interface, id, &kRequests, {});
    for (auto& [name, screen] : self.screens) {
      if (!screen.title) continue;
      wl_resource* handle = self.create(client, ext_foreign_toplevel_handle_v1_interface, 0, &kHandleRequests,
                                        {.screen = &screen});
      ext_foreign_toplevel_list_v1_send_toplevel(list, handle);
      ext_foreign_toplevel_handle_v1_send_identifier(handle, name.c_str());
      ext_foreign_toplevel_handle_v1_send_title(handle, screen.title->c_str());
      ext_foreign_toplevel_handle_v1_send_app_id(handle, screen.app_id.c_str());
      ext_foreign_toplevel_handle_v1_send_done(handle);
    }
  }

  static void create_source(wl_client* client, wl_resource* manager, Word id, wl_resource* shown) {
    static constexpr struct ext_image_capture_source_v1_interface kRequests = {destroy};
    of(manager).create(client, ext_image_capture_source_v1_interface, id, &kRequests,
                       {.screen = object(shown).screen});
  }

  static void create_session(wl_client* client, wl_resource* manager, Word id, wl_resource* source,
                             Word flags) {
    static constexpr struct ext_image_copy_capture_session_v1_interface kRequests = {create_frame, destroy};
    Screen* const screen = object(source).screen;
    of(manager).send_constraints(of(manager).create(client, ext_image_copy_capture_session_v1_interface, id,
                                                    &kRequests,
                                                    {.screen = screen, .with_cursor = flags != 0}));
  }

  // The first format is one that nobody can read.
  void send_constraints(wl_resource* session) const {
    Object& state = object(session);
    state.damage[state.screen] = rect_of(state.screen->picture.size());
    const auto [width, height] = buffer_size(*state.screen);
    ext_image_copy_capture_session_v1_send_buffer_size(session, width, height);
    ext_image_copy_capture_session_v1_send_shm_format(session, WL_SHM_FORMAT_NV12);
    ext_image_copy_capture_session_v1_send_shm_format(session, options.shm_format);
    ext_image_copy_capture_session_v1_send_done(session);
  }

  static void create_frame(wl_client* client, wl_resource* session, Word id) {
    static constexpr struct ext_image_copy_capture_frame_v1_interface kRequests = {
        .destroy = destroy,
        .attach_buffer = [](wl_client*, wl_resource* frame,
                            wl_resource* buffer) { object(frame).buffer = buffer; },
        .damage_buffer = [](wl_client*, wl_resource*, int, int, int, int) {},
        .capture = [](wl_client*, wl_resource* frame) { of(frame).waiting.push_back(frame); }};
    Impl& self = of(session);
    if (std::ranges::any_of(self.objects, [&](const auto& each) { return each.second.parent == session; })) {
      return wl_resource_post_error(session, 1, "the session has a frame already");
    }
    self.create(
        client, ext_image_copy_capture_frame_v1_interface, id, &kRequests,
        {.screen = object(session).screen, .parent = session, .with_cursor = object(session).with_cursor});
  }

  void answer_image_copy(wl_resource* frame) {
    if (options.copies_fail || !fill(object(frame))) {
      return ext_image_copy_capture_frame_v1_send_failed(
          frame, options.copies_fail ? EXT_IMAGE_COPY_CAPTURE_FRAME_V1_FAILURE_REASON_UNKNOWN
                                     : EXT_IMAGE_COPY_CAPTURE_FRAME_V1_FAILURE_REASON_BUFFER_CONSTRAINTS);
    }
    ext_image_copy_capture_frame_v1_send_transform(frame, buffer_transform(*object(frame).screen));
    for (const Rect rect : take_damage(object(frame))) {
      ext_image_copy_capture_frame_v1_send_damage(frame, rect.x, rect.y, rect.width, rect.height);
    }
    ext_image_copy_capture_frame_v1_send_ready(frame);
  }

  // Copying

  // False if the buffer has the wrong size.
  bool fill(const Object& frame) const {
    wl_shm_buffer* const buffer = wl_shm_buffer_get(frame.buffer);
    const Size size = buffer_size(*frame.screen);
    if (size != Size{wl_shm_buffer_get_width(buffer), wl_shm_buffer_get_height(buffer)}) return false;
    Image turned(size);
    rotate_pixels(frame.screen->picture.view(), buffer_rotation(*frame.screen), turned.view(), rect_of(size));
    if (frame.with_cursor) *turned.view().data = kCursorColour;
    auto* to = static_cast<Pixel*>(wl_shm_buffer_get_data(buffer));
    for (int y = 0; y < size.height; ++y, to += wl_shm_buffer_get_stride(buffer) / 4) {
      const Pixel* from = turned.view().row(options.y_inverted ? size.height - 1 - y : y);
      for (int x = 0; x < size.width; ++x) {
        to[x] = options.shm_format == WL_SHM_FORMAT_XRGB8888 ? from[x] : __builtin_bswap32(from[x] << 8);
      }
    }
    return true;
  }

  std::vector<Rect> take_damage(const Object& frame) const {
    std::vector<Rect> turned;
    for (const Rect rect : std::exchange(object(frame.parent).damage[frame.screen], {})) {
      turned.push_back(rotated(rect, frame.screen->picture.size(), buffer_rotation(*frame.screen)));
    }
    return turned;
  }

  void answer_waiting() {
    std::set<wl_resource*> held_up;
    waiting.remove_if([&](wl_resource* frame) {
      const Object& state = object(frame);
      if (held_up.contains(state.parent)) return false;
      if (object(state.parent).damage[state.screen].empty()) {
        if (options.serves_in_turn) held_up.insert(state.parent);
        return false;
      }
      if (state.interface == &zwlr_screencopy_frame_v1_interface) {
        answer_screencopy(frame);
      } else {
        answer_image_copy(frame);
      }
      return true;
    });
  }

  void serve(const std::stop_token& stop) {
    wl_event_loop* const loop = wl_display_get_event_loop(display.get());
    for (const Waiter waiter(stop); !waiter.stopped();) {
      waiter.wait(Clock::now() + 5ms, stopped ? -1 : wl_event_loop_get_fd(loop));
      if (stopped) continue;
      const std::lock_guard lock(mutex);
      wl_event_loop_dispatch(loop, 0);
      answer_waiting();
      wl_display_flush_clients(display.get());
    }
    wl_display_destroy_clients(display.get());
  }

  static constexpr struct zxdg_output_manager_v1_interface kLayouts = {destroy, get_layout};
  static constexpr struct zwlr_screencopy_manager_v1_interface kScreencopy = {
      .capture_output = capture_output, .destroy = destroy};
  static constexpr struct ext_output_image_capture_source_manager_v1_interface kOutputSources = {
      create_source, destroy};
  static constexpr struct ext_foreign_toplevel_image_capture_source_manager_v1_interface kWindowSources = {
      create_source, destroy};
  static constexpr struct ext_image_copy_capture_manager_v1_interface kImageCopy = {
      .create_session = create_session, .destroy = destroy};

  Options options;
  TempFolder folder;
  std::mutex mutex;
  std::atomic<bool> stopped = false;
  int refresh_hz = 60;
  std::map<std::string, Screen> screens;
  std::map<wl_resource*, Object> objects;
  std::list<wl_resource*> waiting;  // frames that wait for damage, the oldest first
  Handle<wl_display, wl_display_destroy> display{wl_display_create()};
  std::jthread thread;
};

FakeCompositor::FakeCompositor(const Options& options) : impl_(std::make_unique<Impl>()) {
  Impl& self = *impl_;
  self.options = options;
  wl_display* const display = self.display.get();
  wl_display_add_socket(display, socket_path().c_str());
  wl_display_init_shm(display);
  wl_display_add_shm_format(display, options.shm_format);
  show(kFirstOutput, solid_image(options.size, 0).view(), {});
  set_outputs({kFirstOutput});
  self.offer<zxdg_output_manager_v1_interface, Impl::kLayouts>();
  if (options.screencopy) self.offer<zwlr_screencopy_manager_v1_interface, Impl::kScreencopy>();
  if (options.image_copy) {
    self.offer<ext_output_image_capture_source_manager_v1_interface, Impl::kOutputSources>();
    self.offer<ext_foreign_toplevel_image_capture_source_manager_v1_interface, Impl::kWindowSources>();
    self.offer<ext_image_copy_capture_manager_v1_interface, Impl::kImageCopy>();
    wl_global_create(display, &ext_foreign_toplevel_list_v1_interface, 1, &self, Impl::bind_toplevels);
  }
  if (options.lists_virtual_devices) {
    for (const wl_interface* interface :
         {&zwp_virtual_keyboard_manager_v1_interface, &zwlr_virtual_pointer_manager_v1_interface}) {
      wl_global_create(display, interface, 1, nullptr,
                       [](wl_client*, void*, std::uint32_t, std::uint32_t) {});
    }
  }
  self.thread = std::jthread([&self](const std::stop_token& stop) { self.serve(stop); });
}

FakeCompositor::~FakeCompositor() = default;

std::string FakeCompositor::socket_path() const { return impl_->folder / "wayland"; }

void FakeCompositor::set_outputs(const std::vector<std::string>& names) {
  Impl& self = *impl_;
  const std::lock_guard lock(self.mutex);
  for (auto& [name, screen] : self.screens) {
    if (screen.output) wl_global_remove(std::exchange(screen.output, nullptr));
  }
  for (int x = 0; const std::string& name : names) {
    Impl::Screen& screen = self.screen_named(name);
    screen.output = wl_global_create(self.display.get(), &wl_output_interface, 2, &screen, Impl::bind_output);
    screen.x = x;
    x += screen.picture.size().width;
  }
}

void FakeCompositor::set_refresh_hz(int refresh_hz) {
  Impl& self = *impl_;
  const std::lock_guard lock(self.mutex);
  self.refresh_hz = refresh_hz;
  for (const auto& [name, screen] : self.screens) {
    self.tell(wl_output_interface, screen, [&](wl_resource* output) { self.send_mode(output); });
  }
}

void FakeCompositor::open_window(const std::string& name, const std::string& title,
                                 const std::string& app_id) {
  const std::lock_guard lock(impl_->mutex);
  impl_->screen_named(name).title = title;
  impl_->screen_named(name).app_id = app_id;
}

void FakeCompositor::close_window(const std::string& name) {
  Impl& self = *impl_;
  const std::lock_guard lock(self.mutex);
  Impl::Screen& screen = self.screen_named(name);
  screen.title.reset();
  self.tell(ext_image_copy_capture_session_v1_interface, screen,
            ext_image_copy_capture_session_v1_send_stopped);
  self.tell(ext_foreign_toplevel_handle_v1_interface, screen, ext_foreign_toplevel_handle_v1_send_closed);
}

void FakeCompositor::show(const std::string& name, ImageView picture, const Region& changed) {
  Impl& self = *impl_;
  const std::lock_guard lock(self.mutex);
  Impl::Screen& screen = self.screen_named(name);
  const bool resized = picture.size != screen.picture.size();
  screen.picture = copy_of(picture);
  for (auto& [resource, state] : self.objects) state.damage[&screen] |= changed;
  if (!resized) return;
  self.tell(wl_output_interface, screen, [&](wl_resource* output) { self.send_mode(output); });
  self.tell(ext_image_copy_capture_session_v1_interface, screen,
            [&](wl_resource* session) { self.send_constraints(session); });
}

void FakeCompositor::set_stopped(bool stopped) { impl_->stopped = stopped; }

}  // namespace framewire::test
