#include "platform/linux/portal/damage_checker.hpp"

#include <algorithm>
#include <utility>

#include "change/differences.hpp"

namespace framewire::portal {

Grab DamageChecker::update(Size size, const std::optional<Region>& reported, const Draw& draw,
                           TimePoint now) {
  if (!last_update_completed_ || pool_->size() != size) {
    *this = {};
    pool_.emplace(size);
  }
  last_update_completed_ = false;
  if (reported) {
    const bool large = 2 * reported->area() > area(size);
    large_in_a_row_ = large ? std::min(large_in_a_row_ + 1, kLargeInARow) : 0;
  }
  Grab grab = large_in_a_row_ == kLargeInARow ? draw_into_buffer(reported.has_value(), draw)
                                              : draw_into_copy(reported, draw, now);
  last_update_completed_ = true;
  return grab;
}

Grab DamageChecker::draw_into_buffer(bool is_new, const Draw& draw) {
  copy_is_current_ = false;
  schedule_.note_whole_picture();
  const Region damage = is_new ? rect_of(pool_->size()) : Rect{};
  pool_->add_damage(damage);
  const std::shared_ptr<Buffer> buffer = pool_->acquire();
  draw(buffer->stale, buffer->pixels);
  buffer->stale = {};
  return {.pixels = buffer->pixels, .buffer = buffer, .damage = damage};
}

// A pool's buffer will not do here. Redoing its stale region would bring in changes that were never reported,
// and a later comparison could not find them.
Grab DamageChecker::draw_into_copy(const std::optional<Region>& reported, const Draw& draw, TimePoint now) {
  const Rect whole = rect_of(pool_->size());
  if (copy_.size() != whole.size()) copy_ = Image(whole.size());
  Region damage = copy_is_current_ ? reported.value_or(Region()) : whole;
  copy_is_current_ = true;
  if (damage.covers(whole)) {
    schedule_.note_whole_picture();
  } else if (reported) {
    schedule_.note_trusted_damage(now);
  }

  if (!schedule_.is_due(now)) {
    draw(damage, copy_.view());
  } else {
    schedule_.note_whole_picture();
    if (spare_.size() != whole.size()) spare_ = Image(whole.size());
    draw(whole, spare_.view());
    damage = find_differences(copy_.view(), spare_.view(), whole);
    std::swap(copy_, spare_);
  }
  return {.pixels = copy_.view(), .damage = damage};
}

}  // namespace framewire::portal
