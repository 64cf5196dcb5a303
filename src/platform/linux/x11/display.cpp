#include "platform/linux/x11/display.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <xcb/composite.h>
#include <xcb/damage.h>
#include <xcb/randr.h>
#include <xcb/res.h>
#include <xcb/shape.h>
#include <xcb/xcbext.h>
#include <xcb/xfixes.h>
#include <xcb/xinput.h>

#include <span>

#include "platform/linux/common/failure.hpp"

namespace framewire::x11 {
namespace {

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

Display::Display(XcbConnection connection, const std::stop_token& stop)
    : connection_(std::move(connection)),
      waiter_(stop),
      on_stop_(stop, [descriptor = socket()] { shutdown(descriptor, SHUT_RDWR); }) {
  auto screens = xcb_setup_roots_iterator(xcb_get_setup(get()));
  for (int i = 0; i < connection_.screen_number; ++i) xcb_screen_next(&screens);
  screen_ = screens.data;
  find_extensions();
}

// XCB closes the connection on a request to an absent extension, and the server refuses an extension's
// requests until the versions are agreed.
void Display::find_extensions() {
  xcb_connection_t* const c = get();
  for (xcb_extension_t* id : {&xcb_xfixes_id, &xcb_damage_id, &xcb_randr_id, &xcb_input_id, &xcb_composite_id,
                              &xcb_res_id, &xcb_shape_id, &xcb_shm_id}) {
    xcb_prefetch_extension_data(c, id);
  }
  sync();  // Or the lookups below would wait with no limit.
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
  has.client_ids = find(xcb_res_id) != nullptr;  // An older version refuses the one request that we make.
  if (const auto* shape = find(xcb_shape_id)) {
    has.shape = true;
    has.shape_event = shape->first_event + XCB_SHAPE_NOTIFY;
  }
  if (find(xcb_shm_id) && is_local(socket())) {
    const auto version = reply(xcb_shm_query_version_reply, xcb_shm_query_version(c));
    has.shared_memory = at_least(version, 1, 2);
    has.shared_pixmaps =
        has.shared_memory && version->shared_pixmaps && version->pixmap_format == XCB_IMAGE_FORMAT_Z_PIXMAP;
  }
  has.gpu = has_extension("DRI3") || has_extension("NV-GLX");
}

bool Display::has_extension(std::string_view name) const {
  const auto answer = reply(xcb_query_extension_reply, xcb_query_extension(get(), name.size(), name.data()));
  return answer && answer->present;
}

xcb_atom_t Display::atom(std::string_view name) const {
  const auto atom = reply(xcb_intern_atom_reply, xcb_intern_atom(get(), false, name.size(), name.data()));
  return atom ? atom->atom : xcb_atom_t{XCB_ATOM_NONE};
}

bool Display::have_same_client(xcb_window_t a, xcb_window_t b) const {
  return ((a ^ b) & ~xcb_get_setup(get())->resource_id_mask) == 0;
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
  throw unavailable(
      fmt::format("the X display '{}' uses a colour map: start it at depth 24", connection_.display_name));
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
  throw unavailable(
      fmt::format("the X display '{}' has no image format for depth {}", connection_.display_name, depth));
}

void* Display::wait_for_reply(unsigned int sequence) const {
  xcb_flush(get());
  void* answer = nullptr;
  xcb_generic_error_t* error = nullptr;
  // Events do not put the deadline off, since they keep coming while another program has grabbed the server.
  const TimePoint deadline = Clock::now() + connection_.timeout;
  for (bool in_time = true; !xcb_poll_for_reply(get(), sequence, &answer, &error);) {
    if (!in_time) {
      xcb_discard_reply(get(), sequence);
      throw no_answer_from(connection_.display_name);
    }
    in_time = waiter_.wait(deadline, socket()) && Clock::now() < deadline;
  }
  std::free(error);
  if (answer == nullptr) check_connection();
  return answer;
}

void Display::sync() const { reply(xcb_get_input_focus_reply, xcb_get_input_focus(get())); }

bool Display::succeeded(xcb_void_cookie_t checked_request) const {
  sync();  // Or the check would wait with no limit.
  const Owned<xcb_generic_error_t> error(xcb_request_check(get(), checked_request));
  check_connection();
  return !error;
}

void Display::check_connection() const {
  if (xcb_connection_has_error(get()))
    throw lost(fmt::format("the X display '{}' went away", connection_.display_name));
}

}  // namespace framewire::x11
