#include "platform/linux/wayland/copy_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "platform/linux/common/failure.hpp"

namespace framewire::wayland {

std::optional<PackedFormat> packed_format(std::uint32_t shm_format) {
  switch (shm_format) {
    case WL_SHM_FORMAT_XRGB8888:
    case WL_SHM_FORMAT_ARGB8888:
      return PackedFormat{};
    case WL_SHM_FORMAT_XBGR8888:
    case WL_SHM_FORMAT_ABGR8888:
      return PackedFormat{4, false, 0xff, 0xff00, 0xff0000};
    case WL_SHM_FORMAT_XRGB2101010:
    case WL_SHM_FORMAT_ARGB2101010:
      return PackedFormat{4, false, 0x3ff00000, 0xffc00, 0x3ff};
    case WL_SHM_FORMAT_XBGR2101010:
    case WL_SHM_FORMAT_ABGR2101010:
      return PackedFormat{4, false, 0x3ff, 0xffc00, 0x3ff00000};
    case WL_SHM_FORMAT_RGB888:
      return PackedFormat{.bytes_per_pixel = 3};
    case WL_SHM_FORMAT_BGR888:
      return PackedFormat{3, false, 0xff, 0xff00, 0xff0000};
    case WL_SHM_FORMAT_RGB565:
      return PackedFormat{2, false, 0xf800, 0x07e0, 0x001f};
    default:
      return std::nullopt;
  }
}

int bounded(std::int64_t coordinate) {
  constexpr int kLimit = 8 * kMaxSide;
  return static_cast<int>(std::clamp<std::int64_t>(coordinate, -kLimit, kLimit));
}

TimePoint presentation_time(std::uint32_t seconds, std::uint32_t nanoseconds) {
  const TimePoint now = Clock::now();
  const TimePoint told(std::chrono::seconds(seconds) + std::chrono::nanoseconds(nanoseconds));
  return told <= now && told > now - 1s ? told : now;
}

std::shared_ptr<CopyBuffers::ShmBuffer> CopyBuffers::acquire(const Layout& layout) {
  if (!pool_ || layout != layout_) adopt(layout);
  // Buffers die on any thread, where the connection must not be used.
  std::erase_if(lent_, [](const Lent& lent) { return lent.memory.expired(); });
  return std::static_pointer_cast<ShmBuffer>(pool_->acquire());
}

void CopyBuffers::adopt(const Layout& layout) {
  const std::optional<PackedFormat> format = packed_format(layout.shm_format);
  if (!format) {
    throw unavailable(
        fmt::format("the compositor offers only the unknown pixel format {:#x}", layout.shm_format));
  }
  if (!is_valid(layout.size) || layout.stride_bytes < layout.size.width * format->bytes_per_pixel ||
      std::int64_t{layout.stride_bytes} * layout.size.height > INT32_MAX) {
    throw unavailable(fmt::format("the compositor offers an impossible buffer of {}x{} with rows of {} bytes",
                                  layout.size.width, layout.size.height, layout.stride_bytes));
  }
  layout_ = layout;
  pool_.emplace(layout.size, [this](Size) { return allocate(); });
}

std::unique_ptr<Buffer> CopyBuffers::allocate() {
  const auto [width, height] = layout_.size;
  const int size_bytes = layout_.stride_bytes * height;
  auto buffer = std::make_unique<ShmBuffer>();
  buffer->layout = layout_;
  buffer->memory = std::make_shared<SharedMemory>(size_bytes);
  const Proxy<wl_shm_pool> shm_pool =
      own(wl_shm_create_pool(shm_, buffer->memory->take_file().get(), size_bytes), wl_shm_pool_destroy);
  buffer->proxy =
      wl_shm_pool_create_buffer(shm_pool.get(), 0, width, height, layout_.stride_bytes, layout_.shm_format);
  lent_.push_back({buffer->memory, own(buffer->proxy, wl_buffer_destroy)});
  return buffer;
}

Copy CopyBuffers::finish(std::shared_ptr<ShmBuffer> buffer, Orientation orientation,
                         const std::vector<Rect>& damage, TimePoint time) {
  const Layout& layout = buffer->layout;
  std::uint8_t* const data = buffer->memory->data();
  const RawPicture picture{data, layout.stride_bytes, layout.size, *packed_format(layout.shm_format),
                           orientation};
  RectList upright;
  for (const Rect rect : damage) upright.push_back(picture.upright(intersection(rect, rect_of(layout.size))));
  if (damage.empty()) upright.push_back(rect_of(picture.upright_size()));

  const bool usable = picture.format.native() && orientation == Orientation{} && layout.stride_bytes % 4 == 0;
  buffer->pixels = {usable ? reinterpret_cast<Pixel*>(data) : nullptr, layout.stride_bytes / 4, layout.size};
  buffer->stale = {};  // The compositor always writes all of it.
  return {picture, std::move(buffer), Region(upright), time};
}

}  // namespace framewire::wayland
