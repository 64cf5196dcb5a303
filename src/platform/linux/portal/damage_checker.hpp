#pragma once

#include <functional>
#include <optional>

#include "capture/repair_schedule.hpp"
#include "feed/buffer_pool.hpp"
#include "feed/grab.hpp"

namespace framewire::portal {

// Makes grabs from pictures whose damage is only a hint: Mutter 50 and KWin lose or misplace some. The
// checker keeps a copy that changes exactly where the grabs say, and compares the whole copy with the picture
// when its RepairSchedule says.
class DamageChecker {
 public:
  // A change that was not reported shows within this time, at the cost of four comparisons a second.
  static constexpr Duration kCheckDelay = 250ms;
  // After this many pictures in a row that are mostly damaged, each picture counts as wholly damaged. That
  // needs no copy, and no check.
  static constexpr int kLargeInARow = 8;

  // Fills a region of the view from the newest picture. It may throw.
  using Draw = std::function<void(const Region&, MutableImageView)>;

  // `reported` is the damage of a new picture, and nothing if the picture is the one before. Sets only the
  // grab's pixels, buffer and damage.
  Grab update(Size size, const std::optional<Region>& reported, const Draw& draw, TimePoint now);
  // When to update although no picture has come; kNever once the last picture has been checked.
  TimePoint check_at() const { return schedule_.due_at(); }

 private:
  Grab draw_into_buffer(bool is_new, const Draw& draw);
  Grab draw_into_copy(const std::optional<Region>& reported, const Draw& draw, TimePoint now);

  std::optional<BufferPool> pool_;
  bool last_update_completed_ = false;
  int large_in_a_row_ = 0;
  Image copy_;
  bool copy_is_current_ = false;
  Image spare_;
  RepairSchedule schedule_{kCheckDelay};
};

}  // namespace framewire::portal
