#include "platform/linux/portal/reception.hpp"

#include <spa/buffer/meta.h>
#include <spa/param/video/raw.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>

namespace framewire::portal {
namespace {

// Damage is simplified beyond this, so that a ragged report cannot make each frame slow.
constexpr std::size_t kMaxDamageRects = 256;
// Each rectangle that is read from a DMA-BUF waits for the GPU.
constexpr std::size_t kMaxGpuReads = 8;
// No real cursor is larger, so a larger size is taken for a broken buffer.
constexpr std::uint32_t kMaxCursorSide = 1024;

template <typename Meta>
const Meta* find_meta(const spa_buffer& buffer, std::uint32_t type) {
  return static_cast<const Meta*>(spa_buffer_find_meta_data(&buffer, type, sizeof(Meta)));
}

Point to_point(spa_point point) {
  return {std::clamp(point.x, -kMaxSide, kMaxSide), std::clamp(point.y, -kMaxSide, kMaxSide)};
}

Rect to_rect(const spa_region& region) {
  const auto side = [](std::uint32_t length) {
    return static_cast<int>(std::min<std::uint32_t>(length, 2 * kMaxSide));
  };
  return rect_at(to_point(region.position), {side(region.size.width), side(region.size.height)});
}

// Whether `rows` of `row_bytes` fit into `available` bytes from `offset` on.
bool fits(std::int64_t offset, std::int64_t stride, std::int64_t row_bytes, std::int64_t rows,
          std::int64_t available) {
  return rows > 0 && stride >= row_bytes && offset + stride * (rows - 1) + row_bytes <= available;
}

DmaBuf to_dma_buf(const spa_buffer& buffer, Size size, DmaBuf::Format format) {
  DmaBuf dma_buf{.size = size, .format = format};
  for (const spa_data& plane : std::span(buffer.datas, buffer.n_datas)) {
    if (plane.type != SPA_DATA_DmaBuf || !plane.chunk || dma_buf.plane_count == DmaBuf::kMaxPlanes) break;
    dma_buf.planes[dma_buf.plane_count++] = {static_cast<int>(plane.fd),
                                             static_cast<int>(plane.chunk->offset), plane.chunk->stride};
  }
  return dma_buf;
}

// Null for a cursor that is invisible or cannot be read.
std::shared_ptr<const CursorShape> read_shape(std::span<const std::uint8_t> bytes, Point hotspot) {
  spa_meta_bitmap bitmap{};
  if (bytes.size() < sizeof bitmap) return nullptr;
  std::memcpy(&bitmap, bytes.data(), sizeof bitmap);
  const auto [width, height] = bitmap.size;
  const std::optional<PackedFormat> format = packed_format(bitmap.format);
  if (!format || bitmap.offset == 0 || width == 0 || std::max(width, height) > kMaxCursorSide ||
      !fits(bitmap.offset, bitmap.stride, std::int64_t{4} * width, height, std::ssize(bytes))) {
    return nullptr;
  }

  CursorShape shape{.size = {static_cast<int>(width), static_cast<int>(height)}, .hotspot = hotspot};
  shape.pixels.resize(std::size_t{width} * height);
  const MutableImageView view{shape.pixels.data(), shape.size.width, shape.size};
  // Taken as our own format, the rows are copied with their alpha.
  unpack_pixels({}, bytes.data() + bitmap.offset, bitmap.stride, view);
  if (!format->native()) {
    for (Pixel& pixel : shape.pixels)
      pixel = (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16;
  }
  return std::make_shared<CursorShape>(std::move(shape));
}

}  // namespace

std::optional<PackedFormat> packed_format(std::uint32_t spa_format) {
  switch (spa_format) {
    case SPA_VIDEO_FORMAT_BGRx:
    case SPA_VIDEO_FORMAT_BGRA:
      return PackedFormat{};
    case SPA_VIDEO_FORMAT_RGBx:
    case SPA_VIDEO_FORMAT_RGBA:
      return PackedFormat{.red_mask = 0xff, .blue_mask = 0xff0000};
    default:
      return std::nullopt;
  }
}

void Reception::set_format(Size size, const PackedFormat& format, std::optional<DmaBuf::Format> dma_buf) {
  size_ = size;
  dma_buf_format_ = dma_buf;
  format_ = format;
  drop_picture();
}

void Reception::drop_picture() { picture_.reset(); }

bool Reception::add(const spa_buffer& buffer) {
  check_sequence(buffer);
  if (const spa_meta* cursor = spa_buffer_find_meta(&buffer, SPA_META_Cursor)) set_cursor(*cursor);
  const bool has_pixels = set_picture(buffer);
  add_damage(buffer, has_pixels);
  if (!has_pixels) save_picture();
  return has_pixels;
}

// A buffer that was lost took its damage with it. A compositor that does not number its buffers could lose
// one unnoticed, so its damage is not trusted.
void Reception::check_sequence(const spa_buffer& buffer) {
  const auto* header = find_meta<spa_meta_header>(buffer, SPA_META_Header);
  if (!header || !sequence_ || header->seq != *sequence_ + 1) missed_ = rect_of(size_);
  if (header) sequence_ = header->seq;
}

void Reception::add_damage(const spa_buffer& buffer, bool has_pixels) {
  RectList rects;
  if (const spa_meta* meta = spa_buffer_find_meta(&buffer, SPA_META_VideoDamage)) {
    for (const auto& each :
         std::span(static_cast<const spa_meta_region*>(meta->data), meta->size / sizeof(spa_meta_region))) {
      if (!spa_meta_region_is_valid(&each)) break;
      rects.push_back(to_rect(each.region));
    }
  }
  if (has_pixels && rects.empty()) rects.push_back(rect_of(size_));
  missed_ = (missed_ | Region(rects)).simplified(kMaxDamageRects);
  if (!has_pixels) return;
  damage_ = (damage_ | missed_).simplified(kMaxDamageRects);
  missed_ = {};
}

// A buffer that only moves the cursor is empty, or marked as corrupted.
bool Reception::set_picture(const spa_buffer& buffer) {
  const auto* header = find_meta<spa_meta_header>(buffer, SPA_META_Header);
  if (buffer.n_datas == 0 || (header && (header->flags & SPA_META_HEADER_FLAG_CORRUPTED))) return false;
  const spa_data& data = buffer.datas[0];
  if (!data.chunk) return false;
  const spa_chunk chunk = *data.chunk;
  if (chunk.size == 0 || (chunk.flags & SPA_CHUNK_FLAG_CORRUPTED)) return false;
  const std::int64_t row_bytes = std::int64_t{4} * size_.width;
  const std::int64_t stride = chunk.stride == 0 ? row_bytes : chunk.stride;
  // The driver checks a DMA-BUF's layout.
  const bool on_gpu = dma_buf_format_ && data.type == SPA_DATA_DmaBuf;
  if (!on_gpu && (!data.data || chunk.offset % 4 != 0 ||
                  !fits(chunk.offset, stride, row_bytes, size_.height, data.maxsize))) {
    return false;
  }

  const auto* crop_meta = find_meta<spa_meta_region>(buffer, SPA_META_VideoCrop);
  Rect crop = crop_meta ? intersection(to_rect(crop_meta->region), rect_of(size_)) : Rect{};
  if (crop.empty()) crop = rect_of(size_);
  const auto* transform = find_meta<spa_meta_videotransform>(buffer, SPA_META_VideoTransform);
  const Orientation orientation = Orientation::undoing(transform ? transform->transform : 0);

  if (!picture_ || crop != crop_ || orientation != picture_->orientation) missed_ = rect_of(size_);
  picture_ = {nullptr, stride, crop.size(), format_, orientation};
  if (on_gpu) {
    dma_buf_ = to_dma_buf(buffer, size_, *dma_buf_format_);
  } else {
    dma_buf_.reset();
    picture_->data = static_cast<const std::uint8_t*>(data.data) + chunk.offset + crop.y * stride +
                     std::ptrdiff_t{4} * crop.x;
  }
  crop_ = crop;
  time_ = Clock::now();
  return true;
}

// The compositor takes its buffers in turn, and drops a frame whose buffer is still out. So the picture
// cannot stay in one buffer while the cursor's updates go round the others. The whole picture is saved, since
// its damage may be incomplete.
void Reception::save_picture() {
  if (!picture_ || (!dma_buf_ && picture_->data == reinterpret_cast<const std::uint8_t*>(saved_.view().data)))
    return;
  if (saved_.size() != crop_.size()) saved_ = Image(crop_.size());
  if (dma_buf_) {
    reader_->read(*dma_buf_, rect_of(crop_.size()), crop_.origin(), saved_.view());
    dma_buf_.reset();
  } else {
    unpack_pixels({}, picture_->data, picture_->stride_bytes, saved_.view());
  }
  picture_->data = reinterpret_cast<const std::uint8_t*>(saved_.view().data);
  picture_->stride_bytes = saved_.view().stride_bytes();
}

void Reception::set_cursor(const spa_meta& meta) {
  spa_meta_cursor cursor{};
  if (meta.size < sizeof cursor) return;
  std::memcpy(&cursor, meta.data, sizeof cursor);
  tip_.reset();
  if (!spa_meta_cursor_is_valid(&cursor)) return;
  tip_ = to_point(cursor.position);
  // The shape comes only when it changes.
  if (cursor.bitmap_offset < sizeof cursor || cursor.bitmap_offset > meta.size) return;
  const std::span bytes(static_cast<const std::uint8_t*>(meta.data), meta.size);
  shape_ = read_shape(bytes.subspan(cursor.bitmap_offset), to_point(cursor.hotspot));
}

std::optional<Size> Reception::picture_size() const {
  if (!picture_) return std::nullopt;
  return picture_->upright_size();
}

void Reception::draw(const Region& region, Point corner, MutableImageView to) {
  if (region.empty()) return;
  if (dma_buf_ && picture_->orientation != Orientation{}) save_picture();
  if (dma_buf_) return reader_->read(*dma_buf_, region, corner + crop_.origin(), to);
  for (const Rect rect : region) picture_->draw(corner + rect.origin(), to.crop(rect));
}

Cursor Reception::cursor() const {
  if (!shape_ || !tip_) return {};
  return {.shape = shape_, .position = *tip_ - crop_.origin() - shape_->hotspot};
}

Region Reception::take_damage() {
  if (!picture_) return {};
  RectList rects;
  for (const Rect rect : std::exchange(damage_, {}) & crop_) {
    rects.push_back(picture_->upright(translated(rect, -crop_.origin())));
  }
  return dma_buf_ ? Region::around(rects, kMaxGpuReads) : Region(rects);
}

}  // namespace framewire::portal
