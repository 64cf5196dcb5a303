#include "app/window/x11/blitter.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <xcb/shm.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <vector>

#include "base/handle.hpp"
#include "os/posix/shared_memory.hpp"

namespace framewire::app {
namespace {

constexpr int kDepth = 24;

template <typename T>
using Reply = Handle<T, std::free>;

// SDL does not share its connection to the X server, so the blitter has its own. The two connections never
// overtake each other, since both wait until the server has drawn.
class X11Blitter final : public Blitter {
 public:
  X11Blitter(const std::string& display, xcb_window_t window)
      : connection_(xcb_connect(display.c_str(), nullptr)),
        window_(window),
        context_(xcb_generate_id(connection_.get())) {
    xcb_create_gc(connection_.get(), context_, window, 0, nullptr);
  }

  bool works() const {
    xcb_connection_t* const c = connection_.get();
    // Only a local socket can carry the file behind shared memory.
    sockaddr address{};
    socklen_t length = sizeof address;
    if (getsockname(xcb_get_file_descriptor(c), &address, &length) != 0 || address.sa_family != AF_UNIX)
      return false;
    const xcb_query_extension_reply_t* extension = xcb_get_extension_data(c, &xcb_shm_id);
    if (!extension || !extension->present) return false;
    const Reply<xcb_get_geometry_reply_t> shape(
        xcb_get_geometry_reply(c, xcb_get_geometry(c, window_), nullptr));
    return shape && shape->depth == kDepth;
  }

  PixelMemory allocate(Size size) override try {
    const std::ptrdiff_t stride_bytes = padded_stride_px(size.width) * std::ptrdiff_t{sizeof(Pixel)};
    const auto memory = std::make_shared<SharedMemory>(stride_bytes * size.height);
    // XCB closes the descriptor that it is given.
    const int file = fcntl(memory->take_file().get(), F_DUPFD_CLOEXEC, 0);
    if (file < 0) return {};

    const std::scoped_lock lock(mutex_);
    xcb_connection_t* const c = connection_.get();
    const xcb_shm_seg_t id = xcb_generate_id(c);
    const Reply<xcb_generic_error_t> refusal(
        xcb_request_check(c, xcb_shm_attach_fd_checked(c, id, file, false)));
    if (!refusal) segments_.push_back({memory, id});
    return {{memory, memory->data()}, stride_bytes};
  } catch (const Error&) {
    return {};
  }

  bool put(ImageView picture, const Region& region, Point corner) override {
    const std::scoped_lock lock(mutex_);
    const auto segment = std::ranges::find_if(segments_, [&](const Segment& each) {
      const auto memory = each.memory.lock();
      return memory && static_cast<const void*>(memory->data()) == picture.data;
    });
    if (segment == segments_.end()) return false;

    xcb_connection_t* const c = connection_.get();
    for (const Rect part : region) {
      xcb_shm_put_image(c, window_, context_, picture.stride_px, picture.size.height, part.x, part.y,
                        part.width, part.height, corner.x + part.x, corner.y + part.y, kDepth,
                        XCB_IMAGE_FORMAT_Z_PIXMAP, false, segment->id, 0);
    }
    // The reply to any request shows that the server has finished the requests before it.
    const Reply<xcb_get_input_focus_reply_t> drawn(
        xcb_get_input_focus_reply(c, xcb_get_input_focus(c), nullptr));
    bool refused = false;
    while (const Reply<xcb_generic_event_t> event{xcb_poll_for_queued_event(c)})
      refused |= event->response_type == 0;
    return drawn && !refused;
  }

  // A buffer cannot detach its own segment, because it may be destroyed on any thread, and after the
  // connection.
  void tidy() override {
    const std::scoped_lock lock(mutex_);
    const std::size_t detached = std::erase_if(segments_, [&](const Segment& segment) {
      if (!segment.memory.expired()) return false;
      xcb_shm_detach(connection_.get(), segment.id);
      return true;
    });
    if (detached > 0) xcb_flush(connection_.get());
  }

 private:
  struct Segment {
    std::weak_ptr<SharedMemory> memory;
    xcb_shm_seg_t id;
  };

  std::mutex mutex_;
  Handle<xcb_connection_t, xcb_disconnect> connection_;
  xcb_window_t window_;
  xcb_gcontext_t context_;
  std::vector<Segment> segments_;
};

}  // namespace

std::unique_ptr<Blitter> make_x11_blitter(const std::string& display, std::uint32_t window) {
  auto blitter = std::make_unique<X11Blitter>(display, window);
  return blitter->works() ? std::move(blitter) : nullptr;
}

// Only a server that draws on a GPU has the extension DRI3 or NV-GLX.
bool x11_display_has_gpu(const std::string& display) {
  const Handle<xcb_connection_t, xcb_disconnect> connection(xcb_connect(display.c_str(), nullptr));
  xcb_connection_t* const c = connection.get();
  return std::ranges::any_of(std::array<std::string_view, 2>{"DRI3", "NV-GLX"}, [c](std::string_view name) {
    const Reply<xcb_query_extension_reply_t> answer(
        xcb_query_extension_reply(c, xcb_query_extension(c, name.size(), name.data()), nullptr));
    return answer && answer->present;
  });
}

}  // namespace framewire::app
