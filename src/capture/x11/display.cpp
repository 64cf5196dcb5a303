#include "capture/x11/display.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <xcb/composite.h>
#include <xcb/damage.h>
#include <xcb/randr.h>
#include <xcb/xfixes.h>
#include <xcb/xinput.h>

#include <mutex>
#include <span>

#include "capture/linux/failure.hpp"

namespace framewire::x11 {
namespace {

Handle<xcb_connection_t, xcb_disconnect> connect(const std::string& name, int& screen_number) {
  if (name.empty()) {
    throw unavailable("there is no X display (DISPLAY is not set): run this on a desktop, or set DISPLAY");
  }
  // libXau builds the authority file's name in one static buffer.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  Handle<xcb_connection_t, xcb_disconnect> connection(xcb_connect(name.c_str(), &screen_number));
  if (xcb_connection_has_error(connection.get())) {
    throw unavailable(fmt::format(
        "cannot open the X display '{}': check that it is running, and DISPLAY and XAUTHORITY", name));
  }
  return connection;
}

// Only a local socket can carry the file behind shared memory.
bool is_local(int socket) {
  sockaddr_storage address{};
  socklen_t length = sizeof address;
  return getsockname(socket, reinterpret_cast<sockaddr*>(&address), &length) == 0 &&
         address.ss_family == AF_UNIX;
}

template <typename Reply>
bool at_least(const Owned<Reply>& version, unsigned major, unsigned minor) {
  return version && (version->major_version > major ||
                     (version->major_version == major && version->minor_version >= minor));
}

}  // namespace

Display::Display(const std::string& name, const std::stop_token& stop)
    : name_(name),
      connection_(connect(name, screen_number_)),
      on_stop_(stop, [socket = xcb_get_file_descriptor(get())] { shutdown(socket, SHUT_RDWR); }) {
  auto screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
  for (int i = 0; i < screen_number_; ++i) xcb_screen_next(&screens);
  screen_ = screens.data;
  find_extensions();
}

// XCB closes the connection on a request to an absent extension, and the server refuses those that come
// before the versions are agreed.
void Display::find_extensions() {
  xcb_connection_t* const c = get();
  for (xcb_extension_t* id :
       {&xcb_xfixes_id, &xcb_damage_id, &xcb_randr_id, &xcb_input_id, &xcb_composite_id, &xcb_shm_id}) {
    xcb_prefetch_extension_data(c, id);
  }
  const auto find = [&](xcb_extension_t& id) {
    const xcb_query_extension_reply_t* data = xcb_get_extension_data(c, &id);
    return data && data->present ? data : nullptr;
  };

  Extensions& has = extensions_;
  if (const auto* fixes = find(xcb_xfixes_id)) {
    has.fixes = at_least(reply(xcb_xfixes_query_version_reply, xcb_xfixes_query_version(c, 4, 0)), 2, 0);
    has.cursor_event = fixes->first_event + XCB_XFIXES_CURSOR_NOTIFY;
  }
  if (const auto* damage = find(xcb_damage_id); damage && has.fixes) {
    has.damage = at_least(reply(xcb_damage_query_version_reply, xcb_damage_query_version(c, 1, 1)), 1, 0);
    has.damage_event = damage->first_event + XCB_DAMAGE_NOTIFY;
  }
  if (const auto* randr = find(xcb_randr_id)) {
    has.monitors = at_least(reply(xcb_randr_query_version_reply, xcb_randr_query_version(c, 1, 5)), 1, 5);
    has.screen_event = randr->first_event + XCB_RANDR_SCREEN_CHANGE_NOTIFY;
  }
  has.raw_motion =
      find(xcb_input_id) &&
      at_least(reply(xcb_input_xi_query_version_reply, xcb_input_xi_query_version(c, 2, 2)), 2, 2);
  has.composite =
      find(xcb_composite_id) &&
      at_least(reply(xcb_composite_query_version_reply, xcb_composite_query_version(c, 0, 4)), 0, 2);
  if (find(xcb_shm_id) && is_local(xcb_get_file_descriptor(c))) {
    const auto version = reply(xcb_shm_query_version_reply, xcb_shm_query_version(c));
    has.shared_memory = at_least(version, 1, 2);
    has.shared_pixmaps =
        has.shared_memory && version->shared_pixmaps && version->pixmap_format == XCB_IMAGE_FORMAT_Z_PIXMAP;
  }
  check_connection();
}

xcb_atom_t Display::atom(std::string_view name) const {
  const auto atom = reply(xcb_intern_atom_reply, xcb_intern_atom(get(), false, name.size(), name.data()));
  return atom ? atom->atom : xcb_atom_t{XCB_ATOM_NONE};
}

bool Display::add_events(xcb_window_t window, std::uint32_t mask) const {
  const auto attributes = reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(get(), window));
  if (!attributes) return false;
  mask |= attributes->your_event_mask;
  return succeeded(xcb_change_window_attributes_checked(get(), window, XCB_CW_EVENT_MASK, &mask));
}

PackedFormat Display::format_of(xcb_visualid_t visual) const {
  for (auto depths = xcb_screen_allowed_depths_iterator(screen_); depths.rem; xcb_depth_next(&depths)) {
    for (const auto& type : std::span(xcb_depth_visuals(depths.data), depths.data->visuals_len)) {
      if (type.visual_id != visual || type._class < XCB_VISUAL_CLASS_TRUE_COLOR) continue;
      const int bits = layout_of(depths.data->depth).bits_per_pixel;
      if (bits % 8 != 0) continue;
      return {.bytes_per_pixel = bits / 8,
              .big_endian = xcb_get_setup(get())->image_byte_order == XCB_IMAGE_ORDER_MSB_FIRST,
              .red_mask = type.red_mask,
              .green_mask = type.green_mask,
              .blue_mask = type.blue_mask};
    }
  }
  throw unavailable(fmt::format("the X display '{}' uses a colour map: start it at depth 24", name_));
}

std::size_t Display::row_bytes(int depth, int width) const {
  const xcb_format_t& layout = layout_of(depth);
  return ceil_div(width * layout.bits_per_pixel, layout.scanline_pad) * layout.scanline_pad / 8;
}

std::optional<xcb_shm_seg_t> Display::attach(SharedMemory& memory) const {
  const int file = fcntl(memory.take_file().get(), F_DUPFD_CLOEXEC, 0);  // XCB closes it.
  if (file < 0) return std::nullopt;
  const xcb_shm_seg_t segment = new_id();
  if (!succeeded(xcb_shm_attach_fd_checked(get(), segment, file, false))) return std::nullopt;
  return segment;
}

const xcb_format_t& Display::layout_of(int depth) const {
  const xcb_setup_t* setup = xcb_get_setup(get());
  for (const xcb_format_t& layout : std::span(xcb_setup_pixmap_formats(setup), setup->pixmap_formats_len)) {
    if (layout.depth == depth) return layout;
  }
  throw unavailable(fmt::format("the X display '{}' has no image format for depth {}", name_, depth));
}

bool Display::succeeded(xcb_void_cookie_t checked_request) const {
  const Owned<xcb_generic_error_t> error(xcb_request_check(get(), checked_request));
  check_connection();
  return !error;
}

void Display::check_connection() const {
  if (xcb_connection_has_error(get())) throw lost(fmt::format("the X display '{}' went away", name_));
}

}  // namespace framewire::x11
