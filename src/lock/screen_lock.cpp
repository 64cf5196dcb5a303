#include "lock/screen_lock.hpp"

#include <algorithm>

namespace framewire {

void ScreenLock::report(const std::string& detector, bool is_locked, TimePoint now) {
  // This many locks take more than a year of ordinary use.
  constexpr std::size_t kMaxSpans = 10'000;
  {
    const std::scoped_lock lock(mutex_);
    const bool was_locked = !detectors_that_see_a_lock_.empty();
    if (is_locked) {
      detectors_that_see_a_lock_.insert(detector);
    } else {
      detectors_that_see_a_lock_.erase(detector);
    }
    if (was_locked == !detectors_that_see_a_lock_.empty()) return;
    if (was_locked) {
      spans_.back().unlocked_at = now;
    } else {
      spans_.push_back({now});
    }
    if (spans_.size() > kMaxSpans) spans_.pop_front();
  }
  if (on_change_) on_change_();
}

bool ScreenLock::is_locked() const {
  const std::scoped_lock lock(mutex_);
  return !detectors_that_see_a_lock_.empty();
}

bool ScreenLock::was_locked_during(TimePoint from, TimePoint to) const {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(
      spans_, [&](const Span& span) { return span.locked_at <= to && span.unlocked_at >= from; });
}

}  // namespace framewire
