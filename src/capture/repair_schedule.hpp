#pragma once

#include <algorithm>

#include "base/time.hpp"

namespace framewire {

// Windows, Mutter and KWin sometimes leave a change out of the damage that they report. So a source that has
// trusted a report must look at the whole picture a little later, even if no other picture comes. This class
// says when. A screen that keeps changing is repaired once in each delay, and a still screen only once.
class RepairSchedule {
 public:
  explicit RepairSchedule(Duration delay) : delay_(delay) {}

  // The source has taken only the reported part of a picture.
  void note_trusted_damage(TimePoint now) { due_at_ = std::min(due_at_, now + delay_); }
  // The source has taken a whole picture, as a repair or for any other reason.
  void note_whole_picture() { due_at_ = kNever; }

  // kNever while there is nothing to repair.
  TimePoint due_at() const { return due_at_; }
  bool is_due(TimePoint now) const { return now >= due_at_; }

 private:
  Duration delay_;
  TimePoint due_at_ = kNever;
};

}  // namespace framewire
