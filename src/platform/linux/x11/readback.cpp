#include "platform/linux/x11/readback.hpp"

#include <xcb/shm.h>

#include <vector>

#include "platform/linux/common/failure.hpp"
#include "platform/linux/common/shared_buffer.hpp"

namespace framewire::x11 {
namespace {

// Each rectangle costs a request and a reply, so a more ragged region is simplified.
constexpr std::size_t kMaxFetchRects = 32;

// Each buffer is itself a pixmap, so the server's copy is the only one.
class SharedPixmaps : public Readback {
 public:
  SharedPixmaps(const Display& display, const Placement& placement)
      : display_(display), size_(placement.area.size()), depth_(placement.depth), on_gpu_(placement.on_gpu) {}
  ~SharedPixmaps() override {
    for (const Lent& lent : lent_) xcb_free_pixmap(display_.get(), lent.pixmap);
  }

  bool works() {
    spare_ = try_allocate();
    return spare_ != nullptr;
  }

  std::string_view name() const override { return "shared pixmaps"; }
  // On a GPU, the server's copy is a blocking glReadPixels for each rectangle, which holds up every program.
  bool is_costly() const override { return on_gpu_; }

  std::unique_ptr<Buffer> allocate() override {
    std::unique_ptr<Buffer> buffer = spare_ ? std::move(spare_) : try_allocate();
    if (!buffer) throw lost("the X server cannot share more memory");
    return buffer;
  }

  xcb_pixmap_t pixmap_for(const Buffer& buffer) override {
    // Buffers die on any thread, where the connection must not be used.
    std::erase_if(lent_, [&](const Lent& lent) {
      if (!lent.memory.expired()) return false;
      xcb_free_pixmap(display_.get(), lent.pixmap);
      return true;
    });
    return static_cast<const PixmapBuffer&>(buffer).pixmap;
  }

  void fetch(const Region&, Buffer&) override {}

 private:
  struct PixmapBuffer : SharedBuffer {
    using SharedBuffer::SharedBuffer;
    xcb_pixmap_t pixmap = XCB_NONE;
  };
  struct Lent {
    std::weak_ptr<SharedMemory> memory;
    xcb_pixmap_t pixmap;
  };

  std::unique_ptr<Buffer> try_allocate() {
    auto buffer = std::make_unique<PixmapBuffer>(size_);
    buffer->stale = rect_of(size_);
    buffer->pixmap = display_.new_id();

    const std::optional<xcb_shm_seg_t> segment = display_.attach(*buffer->memory);
    if (!segment) return nullptr;
    const auto created =
        xcb_shm_create_pixmap_checked(display_.get(), buffer->pixmap, display_.root(),
                                      buffer->pixels.stride_px, size_.height, depth_, *segment, 0);
    xcb_shm_detach(display_.get(), *segment);  // The pixmap keeps it.
    if (!display_.succeeded(created)) return nullptr;
    lent_.push_back({buffer->memory, buffer->pixmap});
    return buffer;
  }

  const Display& display_;
  Size size_;
  int depth_;
  bool on_gpu_;
  std::unique_ptr<Buffer> spare_;
  std::vector<Lent> lent_;
};

// One ordinary pixmap holds the frame still while its rectangles are read, through shared memory if possible
// and through the socket if not.
class Snapshot : public Readback {
 public:
  Snapshot(const Display& display, const Placement& placement)
      : display_(display), placement_(placement), pixmap_(display.new_id()) {
    const Size size = placement.area.size();
    if (!display.succeeded(xcb_create_pixmap_checked(display.get(), placement.depth, pixmap_, display.root(),
                                                     size.width, size.height))) {
      throw unavailable("the X server has no memory for a copy of the picture");
    }
    if (!display.extensions().shared_memory) return;
    // Every rectangle's rows are padded, by less than a row of one pixel.
    staging_.emplace((row_bytes(size.width) + kMaxFetchRects * row_bytes(1)) * size.height);
    segment_ = display.attach(*staging_);
  }
  ~Snapshot() override {
    xcb_free_pixmap(display_.get(), pixmap_);
    if (segment_) xcb_shm_detach(display_.get(), *segment_);
  }

  std::string_view name() const override { return segment_ ? "shared images" : "plain images"; }
  bool is_costly() const override { return true; }
  std::unique_ptr<Buffer> allocate() override { return make_heap_buffer(placement_.area.size()); }
  xcb_pixmap_t pixmap_for(const Buffer&) override { return pixmap_; }

  void fetch(const Region& region, Buffer& buffer) override {
    const Region rects = region.simplified(kMaxFetchRects);
    if (segment_) {
      fetch_shared(rects, buffer.pixels);
    } else {
      fetch_plain(rects, buffer.pixels);
    }
  }

 private:
  void fetch_shared(const Region& rects, MutableImageView to) const {
    std::vector<std::pair<xcb_shm_get_image_cookie_t, std::size_t>> asked;
    std::size_t end = 0;
    for (const Rect rect : rects) {
      asked.emplace_back(xcb_shm_get_image(display_.get(), pixmap_, rect.x, rect.y, rect.width, rect.height,
                                           ~0U, XCB_IMAGE_FORMAT_Z_PIXMAP, *segment_, end),
                         end);
      end += row_bytes(rect.width) * rect.height;
    }
    auto next = asked.begin();
    for (const Rect rect : rects) {
      const auto [cookie, offset] = *next++;
      if (!display_.reply(xcb_shm_get_image_reply, cookie)) throw refusal();
      unpack(staging_->data() + offset, to.crop(rect));
    }
  }

  void fetch_plain(const Region& rects, MutableImageView to) const {
    std::vector<xcb_get_image_cookie_t> asked;
    for (const Rect rect : rects) {
      asked.push_back(xcb_get_image(display_.get(), XCB_IMAGE_FORMAT_Z_PIXMAP, pixmap_, rect.x, rect.y,
                                    rect.width, rect.height, ~0U));
    }
    auto next = asked.begin();
    for (const Rect rect : rects) {
      const auto image = display_.reply(xcb_get_image_reply, *next++);
      if (!image || std::size_t{image->length} * 4 < row_bytes(rect.width) * rect.height) throw refusal();
      unpack(xcb_get_image_data(image.get()), to.crop(rect));
    }
  }

  static SourceFailure refusal() { return lost("the X server refused to hand over the picture"); }
  std::size_t row_bytes(int width) const { return display_.row_bytes(placement_.depth, width); }
  void unpack(const std::uint8_t* rows, MutableImageView to) const {
    unpack_pixels(placement_.format, rows, static_cast<std::ptrdiff_t>(row_bytes(to.size.width)), to);
  }

  const Display& display_;
  Placement placement_;
  xcb_pixmap_t pixmap_;
  std::optional<SharedMemory> staging_;
  std::optional<xcb_shm_seg_t> segment_;
};

}  // namespace

std::unique_ptr<Readback> make_readback(const Display& display, const Placement& placement) {
  if (display.extensions().shared_pixmaps && placement.format.native()) {
    auto shared = std::make_unique<SharedPixmaps>(display, placement);
    if (shared->works()) return shared;
  }
  return std::make_unique<Snapshot>(display, placement);
}

}  // namespace framewire::x11
