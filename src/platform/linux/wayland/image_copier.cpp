#include <image-copy-capture.h>

#include <algorithm>
#include <utility>

#include "platform/linux/common/failure.hpp"
#include "platform/linux/wayland/copier.hpp"

namespace framewire::wayland {
namespace {

// Our own format needs no conversion.
int preference(std::uint32_t shm_format) {
  const std::optional<PackedFormat> format = packed_format(shm_format);
  if (!format) return 0;
  return format->native() ? 2 : 1;
}

class ImageCopier : public Copier {
 public:
  // `why_hidden` explains a copy that fails.
  ImageCopier(const Compositor& compositor, ext_image_capture_source_v1* source, bool with_cursor,
              const char* why_hidden)
      : why_hidden_(why_hidden),
        source_(own(source, ext_image_capture_source_v1_destroy)),
        buffers_(compositor.shm()) {
    using Object = ext_image_copy_capture_session_v1;
    static constexpr ext_image_copy_capture_session_v1_listener kListener{
        .buffer_size =
            [](void* data, Object*, Word width, Word height) {
              of(data).offered_size_ = {bounded(width), bounded(height)};
            },
        .shm_format = [](void* data, Object*, Word format) { of(data).offered_formats_.push_back(format); },
        .dmabuf_device = [](void*, Object*, wl_array*) {},
        .dmabuf_format = [](void*, Object*, Word, wl_array*) {},
        .done = [](void* data, Object*) { of(data).choose_layout(); },
        .stopped = [](void* data, Object*) { of(data).stopped_ = true; }};

    const auto manager = compositor.bind(ext_image_copy_capture_manager_v1_interface, 1,
                                         ext_image_copy_capture_manager_v1_destroy);
    const Word options = with_cursor ? EXT_IMAGE_COPY_CAPTURE_MANAGER_V1_OPTIONS_PAINT_CURSORS : 0;
    session_ = own(ext_image_copy_capture_manager_v1_create_session(manager.get(), source, options),
                   ext_image_copy_capture_session_v1_destroy);
    ext_image_copy_capture_session_v1_add_listener(session_.get(), &kListener, this);
  }

  void request() override {
    if (frame_ || !layout_) return;
    start_frame();
    frame_->buffer = buffers_.acquire(*layout_);
    ext_image_copy_capture_frame_v1* const proxy = frame_->proxy.get();
    ext_image_copy_capture_frame_v1_attach_buffer(proxy, frame_->buffer->proxy);
    // Buffers are used in any order, so the whole of this buffer counts as stale.
    ext_image_copy_capture_frame_v1_damage_buffer(proxy, 0, 0, layout_->size.width, layout_->size.height);
    ext_image_copy_capture_frame_v1_capture(proxy);
  }

  std::optional<Copy> take() override {
    if (stopped_) throw lost("the compositor stopped the capture");
    if (offers_no_memory_) throw unavailable("the compositor does not copy into shared memory");
    if (frame_ && frame_->failure) give_up_frame();
    if (!frame_ || !frame_->ready) return std::nullopt;
    if (std::exchange(orientation_, frame_->orientation) != frame_->orientation) frame_->damage.clear();
    Copy copy = CopyBuffers::finish(std::move(frame_->buffer), frame_->orientation, frame_->damage,
                                    frame_->time.value_or(Clock::now()));
    frame_.reset();
    return copy;
  }

  const char* protocol() const override { return "ext-image-copy-capture"; }

 private:
  using Word = std::uint32_t;

  // The protocol makes an object for each copy, one at a time, and that object's events fill this structure
  // in.
  struct Frame {
    Proxy<ext_image_copy_capture_frame_v1> proxy;
    std::shared_ptr<CopyBuffers::ShmBuffer> buffer;
    Orientation orientation;
    std::vector<Rect> damage;
    std::optional<TimePoint> time;
    bool ready = false;
    std::optional<Word> failure;
  };

  static ImageCopier& of(void* data) { return *static_cast<ImageCopier*>(data); }

  // The rows have no padding, since wlroots reads a GPU's picture row by row into padded rows.
  void choose_layout() {
    const std::vector<Word> formats = std::exchange(offered_formats_, {});
    offers_no_memory_ = formats.empty();
    if (offers_no_memory_) return;
    const Word format = std::ranges::max(formats, {}, preference);
    const int pixel_bytes = packed_format(format).value_or(PackedFormat{}).bytes_per_pixel;
    layout_ = {format, offered_size_, pixel_bytes * offered_size_.width};
  }

  void start_frame() {
    using Object = ext_image_copy_capture_frame_v1;
    static constexpr ext_image_copy_capture_frame_v1_listener kListener{
        .transform = [](void* data, Object*,
                        Word transform) { of(data).frame_->orientation = Orientation::undoing(transform); },
        .damage =
            [](void* data, Object*, int x, int y, int width, int height) {
              of(data).frame_->damage.push_back({bounded(x), bounded(y), bounded(width), bounded(height)});
            },
        .presentation_time =
            [](void* data, Object*, Word, Word seconds, Word nanoseconds) {
              of(data).frame_->time = presentation_time(seconds, nanoseconds);
            },
        .ready = [](void* data, Object*) { of(data).frame_->ready = true; },
        .failed = [](void* data, Object*, Word reason) { of(data).frame_->failure = reason; }};

    frame_ = Frame{.proxy = own(ext_image_copy_capture_session_v1_create_frame(session_.get()),
                                ext_image_copy_capture_frame_v1_destroy)};
    ext_image_copy_capture_frame_v1_add_listener(frame_->proxy.get(), &kListener, this);
  }

  // Throws unless a buffer of the new layout is all that the copy needs, as after a window's resize.
  void give_up_frame() {
    if (frame_->failure == Word{EXT_IMAGE_COPY_CAPTURE_FRAME_V1_FAILURE_REASON_UNKNOWN})
      throw hidden(why_hidden_);
    if (frame_->buffer->layout == layout_) throw lost("the compositor refused the buffer that it asked for");
    frame_.reset();
    orientation_.reset();
  }

  const char* why_hidden_;
  Proxy<ext_image_capture_source_v1> source_;
  Proxy<ext_image_copy_capture_session_v1> session_;
  Size offered_size_;
  std::vector<Word> offered_formats_;
  std::optional<CopyBuffers::Layout> layout_;
  bool offers_no_memory_ = false;
  bool stopped_ = false;
  CopyBuffers buffers_;
  std::optional<Frame> frame_;
  std::optional<Orientation> orientation_;  // of the copy that the next one's damage refers to
};

}  // namespace

bool offers_image_copy(const Compositor& compositor) {
  return compositor.offers(ext_image_copy_capture_manager_v1_interface) &&
         compositor.offers(ext_output_image_capture_source_manager_v1_interface);
}

std::unique_ptr<Copier> make_image_copier(const Compositor& compositor, const Compositor::Output& output,
                                          bool with_cursor) {
  const auto sources = compositor.bind(ext_output_image_capture_source_manager_v1_interface, 1,
                                       ext_output_image_capture_source_manager_v1_destroy);
  return std::make_unique<ImageCopier>(
      compositor, ext_output_image_capture_source_manager_v1_create_source(sources.get(), output.proxy.get()),
      with_cursor, "the monitor is off");
}

std::unique_ptr<Copier> make_image_copier(const Compositor& compositor,
                                          ext_foreign_toplevel_handle_v1* window, bool with_cursor) {
  const auto sources = compositor.bind(ext_foreign_toplevel_image_capture_source_manager_v1_interface, 1,
                                       ext_foreign_toplevel_image_capture_source_manager_v1_destroy);
  return std::make_unique<ImageCopier>(
      compositor, ext_foreign_toplevel_image_capture_source_manager_v1_create_source(sources.get(), window),
      with_cursor, "the window is hidden");
}

}  // namespace framewire::wayland
