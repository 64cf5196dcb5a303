#pragma once

#include <spa/buffer/buffer.h>

#include <optional>

#include "base/time.hpp"
#include "framewire/frame.hpp"
#include "image/raw_picture.hpp"

namespace framewire::portal {

// Nothing for a spa_video_format that is not 8-bit RGB in four bytes.
std::optional<PackedFormat> packed_format(std::uint32_t spa_format);

// What a stream's buffers add up to: the newest picture, all damage since it was last taken, and the cursor.
// It believes no size or offset in a buffer before checking it.
class Reception {
 public:
  void set_format(Size size, const PackedFormat& format);

  // True if the buffer holds the newest picture. It must then stay until the next add() or drop_picture().
  bool add(const spa_buffer& buffer);
  void drop_picture();

  // Already cropped.
  const std::optional<RawPicture>& picture() const { return picture_; }
  TimePoint time() const { return time_; }
  Cursor cursor() const;
  // In the upright picture.
  Region take_damage();

 private:
  void check_sequence(const spa_buffer& buffer);
  void add_damage(const spa_buffer& buffer, bool has_pixels);
  bool set_picture(const spa_buffer& buffer);
  void save_picture();
  void set_cursor(const spa_meta& meta);

  Size size_;
  PackedFormat format_;
  std::optional<std::uint64_t> sequence_;
  // Damage in the buffers' coordinates: of the pictures that came, and of those only announced.
  Region damage_;
  Region missed_;

  std::optional<RawPicture> picture_;
  Rect crop_;
  TimePoint time_;
  Image saved_;  // the picture, once its buffer has gone
  Region unsaved_;

  std::shared_ptr<const CursorShape> shape_;
  std::optional<Point> tip_;
};

}  // namespace framewire::portal
