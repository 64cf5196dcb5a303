#include "app/window/x11/blitter.hpp"

#include <xcb/shm.h>

#include <mutex>
#include <vector>

#include "capture/linux/shared_buffer.hpp"
#include "capture/source.hpp"
#include "capture/x11/display.hpp"

namespace framewire::app {
namespace {

constexpr int kDepth = 24;

// SDL keeps its connection to itself, so this has its own. The two never overtake each other, since both wait
// until the server has drawn.
class X11Blitter final : public Blitter {
 public:
  X11Blitter(const std::string& display, xcb_window_t window)
      : display_(display, {}), window_(window), context_(display_.new_id()) {
    xcb_create_gc(display_.get(), context_, window, 0, nullptr);
  }

  bool works() const {
    xcb_connection_t* const c = display_.get();
    const auto look = display_.reply(xcb_get_window_attributes_reply, xcb_get_window_attributes(c, window_));
    const auto shape = display_.reply(xcb_get_geometry_reply, xcb_get_geometry(c, window_));
    return display_.extensions().shared_memory && look && display_.format_of(look->visual).native() &&
           shape && shape->depth == kDepth;
  }

  std::unique_ptr<Buffer> allocate(Size size) override {
    const std::scoped_lock lock(mutex_);
    try {
      auto buffer = std::make_unique<SharedBuffer>(size);
      if (const auto id = display_.attach(*buffer->memory)) segments_.push_back({buffer->memory, *id});
      return buffer;
    } catch (const SourceFailure&) {
      return make_heap_buffer(size);
    }
  }

  bool put(ImageView picture, const Region& parts, Point corner) override {
    const std::scoped_lock lock(mutex_);
    const auto segment = std::ranges::find_if(segments_, [&](const Segment& each) {
      const auto memory = each.memory.lock();
      return memory && static_cast<const void*>(memory->data()) == picture.data;
    });
    if (segment == segments_.end()) return false;

    xcb_connection_t* const c = display_.get();
    for (const Rect part : parts) {
      xcb_shm_put_image(c, window_, context_, picture.stride_px, picture.size.height, part.x, part.y,
                        part.width, part.height, corner.x + part.x, corner.y + part.y, kDepth,
                        XCB_IMAGE_FORMAT_Z_PIXMAP, false, segment->id, 0);
    }
    const x11::Owned<xcb_get_input_focus_reply_t> drawn(
        xcb_get_input_focus_reply(c, xcb_get_input_focus(c), nullptr));
    bool refused = false;
    while (const x11::Owned<xcb_generic_event_t> event{xcb_poll_for_queued_event(c)})
      refused |= event->response_type == 0;
    return drawn && !refused;
  }

  // Buffers cannot do this themselves: they die on any thread, perhaps after the connection.
  void tidy() override {
    const std::scoped_lock lock(mutex_);
    const std::size_t detached = std::erase_if(segments_, [&](const Segment& segment) {
      if (!segment.memory.expired()) return false;
      xcb_shm_detach(display_.get(), segment.id);
      return true;
    });
    if (detached > 0) xcb_flush(display_.get());
  }

 private:
  struct Segment {
    std::weak_ptr<SharedMemory> memory;
    xcb_shm_seg_t id;
  };

  std::mutex mutex_;
  x11::Display display_;
  xcb_window_t window_;
  xcb_gcontext_t context_;
  std::vector<Segment> segments_;
};

}  // namespace

std::unique_ptr<Blitter> make_x11_blitter(const std::string& display, std::uint32_t window) {
  try {
    auto blitter = std::make_unique<X11Blitter>(display, window);
    return blitter->works() ? std::move(blitter) : nullptr;
  } catch (const SourceFailure&) {
    return nullptr;
  }
}

}  // namespace framewire::app
