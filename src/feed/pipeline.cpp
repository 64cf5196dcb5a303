#include "feed/pipeline.hpp"

#include <utility>

#include "image/cursor.hpp"

namespace framewire {
namespace {

// The shape keeps its size, so that it stays legible; it is the hot spot that must land on the right pixel.
Cursor scaled(Cursor cursor, Size from, Size to) {
  if (!cursor.shape) return {};
  const Point tip = cursor.position + cursor.shape->hotspot;
  const auto scale = [](int position, int old_side, int new_side) {
    return static_cast<int>(std::int64_t{position} * new_side / old_side);
  };
  cursor.position =
      Point{scale(tip.x, from.width, to.width), scale(tip.y, from.height, to.height)} - cursor.shape->hotspot;
  return cursor;
}

}  // namespace

void Pipeline::push(const Grab& grab, Size size) {
  const Size unscaled = grab.unscaled_size.value_or(grab.pixels.size);
  // A push that failed half-way may have left the hashes ahead of the published picture.
  const bool afresh = !last_push_completed_ || grabbed_size_ != grab.pixels.size;
  last_push_completed_ = false;
  grabbed_size_ = grab.pixels.size;
  if (afresh) {
    row_filter_ = {};
    change_finder_ = {};
  }
  const Region reported = afresh ? grab.pixels.bounds() : grab.damage & grab.pixels.bounds();
  const TimePoint grabbed = Clock::now();
  Region damage = row_filter_.narrow(grab.pixels, reported).simplified(kMaxDamageRects);
  const Duration filtering = Clock::now() - grabbed;
  if (size != grab.pixels.size) damage = scaled_outwards(damage, grab.pixels.size, size);
  if (!pool_ || pool_->size() != size) pool_.emplace(size);
  pool_->add_damage(damage);

  const std::shared_ptr<Buffer> buffer =
      grab.buffer && size == grab.pixels.size ? grab.buffer : own_pixels(grab, size);
  Picture picture{.pixels = buffer->pixels, .lease = buffer, .time = grab.time};
  // An analysis holds only for the source's own pixels, and its map of changes only if the grab before was
  // seen.
  Analysis* const analysis = buffer == grab.buffer && !afresh ? grab.analysis : nullptr;
  picture.analysis = analysis;
  if (cursor_mode_ != CursorMode::kHidden) picture.cursor = scaled(grab.cursor, unscaled, size);
  if (cursor_mode_ == CursorMode::kPainted) {
    paint_cursor(picture.cursor, buffer->pixels);
    buffer->stale |= cursor_area(picture.cursor, size);
    if (analysis != nullptr) analysis->forget(cursor_area(picture.cursor, size));
  }

  const TimePoint analysing = Clock::now();
  const Changes changes = find_changes(picture, damage, grab);
  row_filter_.learn(changes, size);
  const bool cursor_moved =
      cursor_mode_ == CursorMode::kSeparate && previous_ && previous_->cursor != picture.cursor;
  if (!changes.empty() || cursor_moved) {
    hub_.publish(picture, changes);
    previous_ = std::move(picture);
  }
  last_push_completed_ = true;
  hub_.add_stats({.grab_time = std::max(analysing - grab.time - filtering, Duration{}),
                  .analysis_time = Clock::now() - analysing + filtering});
}

std::shared_ptr<Buffer> Pipeline::own_pixels(const Grab& grab, Size size) {
  std::shared_ptr<Buffer> buffer = pool_->acquire();
  if (size == grab.pixels.size) {
    copy_pixels(grab.pixels, buffer->pixels, buffer->stale);
  } else {
    if (!scaler_ || scaler_->from() != grab.pixels.size || scaler_->to() != size)
      scaler_.emplace(grab.pixels.size, size);
    scaler_->scale(grab.pixels, buffer->pixels, buffer->stale);
  }
  buffer->stale = {};
  return buffer;
}

Changes Pipeline::find_changes(const Picture& picture, const Region& damage, const Grab& grab) {
  const Size size = picture.pixels.size;
  if (!previous_ || previous_->pixels.size != size) {
    change_finder_ = {};
    return {.dirty = rect_of(size)};
  }

  Region suspect = damage;
  if (cursor_mode_ == CursorMode::kPainted && previous_->cursor != picture.cursor) {
    suspect |= Region(cursor_area(previous_->cursor, size)) | cursor_area(picture.cursor, size);
  }
  return change_finder_.find({.before = previous_->pixels,
                              .after = picture.pixels,
                              .damage = suspect,
                              .time = clock_.time_of(picture.time, hub_.time_held_back()),
                              .moves = hub_.demand().moves,
                              .move_hints = grab.move_hints,
                              .is_compared = picture.analysis != nullptr});
}

}  // namespace framewire
