#include "capture/wayland/output_copier.hpp"

#include <fmt/format.h>
#include <screencopy.h>

#include <algorithm>
#include <utility>

#include "capture/linux/failure.hpp"

namespace framewire::wayland {
namespace {

PackedFormat format_of(std::uint32_t shm_format) {
  switch (shm_format) {
    case WL_SHM_FORMAT_XRGB8888:
    case WL_SHM_FORMAT_ARGB8888:
      return {};
    case WL_SHM_FORMAT_XBGR8888:
    case WL_SHM_FORMAT_ABGR8888:
      return {4, false, 0xff, 0xff00, 0xff0000};
    case WL_SHM_FORMAT_XRGB2101010:
    case WL_SHM_FORMAT_ARGB2101010:
      return {4, false, 0x3ff00000, 0xffc00, 0x3ff};
    case WL_SHM_FORMAT_XBGR2101010:
    case WL_SHM_FORMAT_ABGR2101010:
      return {4, false, 0x3ff, 0xffc00, 0x3ff00000};
    case WL_SHM_FORMAT_RGB888:
      return {.bytes_per_pixel = 3};
    case WL_SHM_FORMAT_BGR888:
      return {3, false, 0xff, 0xff00, 0xff0000};
    case WL_SHM_FORMAT_RGB565:
      return {2, false, 0xf800, 0x07e0, 0x001f};
    default:
      throw unavailable(fmt::format("the compositor offers only the unknown pixel format {:#x}", shm_format));
  }
}

// The protocol leaves the clock open; in practice it is ours.
TimePoint presentation_time(std::uint32_t seconds, std::uint32_t nanoseconds) {
  const TimePoint now = Clock::now();
  const TimePoint told(std::chrono::seconds(seconds) + std::chrono::nanoseconds(nanoseconds));
  return told <= now && told > now - 1s ? told : now;
}

// Some compositors report all the damage there can be as the largest numbers there are.
int bounded(std::uint32_t length) { return static_cast<int>(std::min<std::uint32_t>(length, 8 * kMaxSide)); }

}  // namespace

OutputCopier::OutputCopier(const Compositor& compositor, const Compositor::Output& output, bool with_cursor)
    : compositor_(compositor), output_(output), with_cursor_(with_cursor), next_(make_frame()) {}

std::unique_ptr<OutputCopier::Frame> OutputCopier::make_frame() const {
  using Object = zwlr_screencopy_frame_v1;
  using Word = std::uint32_t;
  static constexpr zwlr_screencopy_frame_v1_listener kListener{
      .buffer =
          [](void* frame, Object*, Word format, Word width, Word height, Word stride_bytes) {
            static_cast<Frame*>(frame)->layout = {
                format, {bounded(width), bounded(height)}, bounded(stride_bytes)};
          },
      .flags =
          [](void* frame, Object*, Word flags) {
            static_cast<Frame*>(frame)->y_inverted = flags & ZWLR_SCREENCOPY_FRAME_V1_FLAGS_Y_INVERT;
          },
      .ready =
          [](void* frame, Object*, Word, Word seconds, Word nanoseconds) {
            static_cast<Frame*>(frame)->ready = presentation_time(seconds, nanoseconds);
          },
      .failed = [](void* frame, Object*) { static_cast<Frame*>(frame)->failed = true; },
      .damage =
          [](void* frame, Object*, Word x, Word y, Word width, Word height) {
            static_cast<Frame*>(frame)->damage.push_back(
                {bounded(x), bounded(y), bounded(width), bounded(height)});
          }};

  auto frame = std::make_unique<Frame>();
  frame->proxy = own(
      zwlr_screencopy_manager_v1_capture_output(compositor_.screencopy(), with_cursor_, output_.proxy.get()),
      zwlr_screencopy_frame_v1_destroy);
  zwlr_screencopy_frame_v1_add_listener(frame->proxy.get(), &kListener, frame.get());
  return frame;
}

void OutputCopier::request() {
  if (copying_ || !next_->layout || next_->failed) return;
  if (!pool_ || *next_->layout != layout_) adopt(*next_->layout);
  // Buffers die on any thread, where the connection must not be used.
  std::erase_if(lent_, [](const Lent& lent) { return lent.memory.expired(); });

  next_->buffer = pool_->acquire();
  const auto copy = first_ ? zwlr_screencopy_frame_v1_copy : zwlr_screencopy_frame_v1_copy_with_damage;
  copy(next_->proxy.get(), static_cast<ShmBuffer&>(*next_->buffer).proxy);
  copying_ = std::exchange(next_, make_frame());
}

void OutputCopier::adopt(const Layout& layout) {
  format_ = format_of(layout.shm_format);
  if (layout.size != output_.mode) throw lost("the monitor's mode changed");
  if (!is_valid(layout.size) || layout.stride_bytes < layout.size.width * format_.bytes_per_pixel ||
      std::int64_t{layout.stride_bytes} * layout.size.height > INT32_MAX) {
    throw unavailable(fmt::format("the compositor offers an impossible buffer of {}x{} with rows of {} bytes",
                                  layout.size.width, layout.size.height, layout.stride_bytes));
  }
  layout_ = layout;
  pool_.emplace(layout.size, [this](Size) { return allocate(); });
}

std::unique_ptr<Buffer> OutputCopier::allocate() {
  const auto [width, height] = layout_.size;
  const int size_bytes = layout_.stride_bytes * height;
  auto buffer = std::make_unique<ShmBuffer>();
  buffer->memory = std::make_shared<SharedMemory>(size_bytes);
  const Proxy<wl_shm_pool> shm_pool =
      own(wl_shm_create_pool(compositor_.shm(), buffer->memory->take_file().get(), size_bytes),
          wl_shm_pool_destroy);
  buffer->proxy =
      wl_shm_pool_create_buffer(shm_pool.get(), 0, width, height, layout_.stride_bytes, layout_.shm_format);
  lent_.push_back({buffer->memory, own(buffer->proxy, wl_buffer_destroy)});
  return buffer;
}

std::optional<Copy> OutputCopier::take() {
  if (next_->failed || (copying_ && copying_->failed)) throw hidden("the monitor is off");
  if (!copying_ || !copying_->ready) return std::nullopt;
  const std::unique_ptr<Frame> frame = std::move(copying_);
  std::uint8_t* const data = static_cast<ShmBuffer&>(*frame->buffer).memory->data();

  RawPicture picture{data, layout_.stride_bytes, layout_.size, format_, output_.orientation};
  if (std::exchange(first_, false) || frame->damage.empty()) frame->damage = {rect_of(picture.size)};
  RectList damage;
  const auto add_damage = [&] {
    for (const Rect rect : frame->damage)
      damage.push_back(picture.upright(intersection(rect, rect_of(picture.size))));
  };
  add_damage();
  if (frame->y_inverted) {
    // The protocol does not say whether the damage is inverted too.
    picture.orientation.reverse_rows = !picture.orientation.reverse_rows;
    add_damage();
  }

  const bool usable =
      format_.native() && picture.orientation == Orientation{} && layout_.stride_bytes % 4 == 0;
  frame->buffer->pixels = {usable ? reinterpret_cast<Pixel*>(data) : nullptr, layout_.stride_bytes / 4,
                           layout_.size};
  frame->buffer->stale = {};  // The compositor always writes all of it.
  return Copy{picture, std::move(frame->buffer), Region(damage), *frame->ready};
}

}  // namespace framewire::wayland
