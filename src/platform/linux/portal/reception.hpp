#pragma once

#include <spa/buffer/buffer.h>

#include <optional>

#include "base/time.hpp"
#include "framewire/frame.hpp"
#include "image/raw_picture.hpp"
#include "platform/linux/portal/dma_buf_reader.hpp"

namespace framewire::portal {

// Nothing for a spa_video_format that is not 8-bit RGB in four bytes.
std::optional<PackedFormat> packed_format(std::uint32_t spa_format);

// What a stream's buffers add up to: the newest picture, all damage since it was last taken, and the cursor.
// It believes no size or offset in a buffer before checking it. add() and draw() throw DmaBufFailure.
class Reception {
 public:
  // Only DMA-BUF formats need the reader.
  explicit Reception(DmaBufReader* reader = nullptr) : reader_(reader) {}

  void set_format(Size size, const PackedFormat& format, std::optional<DmaBuf::Format> dma_buf = {});

  // Returns true if the buffer holds the newest picture. The caller must then keep the buffer until the next
  // add() or drop_picture().
  bool add(const spa_buffer& buffer);
  void drop_picture();

  // The size of the picture, cropped and upright. Nothing while there is no picture.
  std::optional<Size> picture_size() const;
  // Fills `region` of `to`, whose corner lies at `corner` in the picture.
  void draw(const Region& region, Point corner, MutableImageView to);
  TimePoint time() const { return time_; }
  Cursor cursor() const;
  // The damage is given in the coordinates of the upright picture.
  Region take_damage();

 private:
  void check_sequence(const spa_buffer& buffer);
  void add_damage(const spa_buffer& buffer, bool has_pixels);
  bool set_picture(const spa_buffer& buffer);
  void save_picture();
  void set_cursor(const spa_meta& meta);

  DmaBufReader* reader_;
  Size size_;
  PackedFormat format_;
  std::optional<DmaBuf::Format> dma_buf_format_;
  std::optional<std::uint64_t> sequence_;
  // Both regions are in the buffers' coordinates. `damage_` is that of the pictures that came, and `missed_`
  // that of pictures that were only announced.
  Region damage_;
  Region missed_;

  std::optional<RawPicture> picture_;  // It has no data while it is in `dma_buf_`.
  std::optional<DmaBuf> dma_buf_;
  Rect crop_;
  TimePoint time_;
  Image saved_;  // the picture, once its buffer has gone

  std::shared_ptr<const CursorShape> shape_;
  std::optional<Point> tip_;
};

}  // namespace framewire::portal
