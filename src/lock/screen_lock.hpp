#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "base/time.hpp"

namespace framewire {

// Whether the screen is locked, and when it was. No one sign shows every locker, so several detectors report
// here, and the screen is locked while any of them says so. It knows no OS, and is thread-safe.
class ScreenLock {
 public:
  // `on_change` runs on the reporting thread, and may ask is_locked().
  explicit ScreenLock(std::function<void()> on_change = {}) : on_change_(std::move(on_change)) {}

  void report(const std::string& detector, bool is_locked, TimePoint now = Clock::now());

  bool is_locked() const;
  // Whether the screen was locked at any moment of this span.
  bool was_locked_during(TimePoint from, TimePoint to) const;

 private:
  struct Span {
    TimePoint locked_at;
    TimePoint unlocked_at = kNever;
  };

  std::function<void()> on_change_;
  mutable std::mutex mutex_;
  std::set<std::string> detectors_that_see_a_lock_;
  std::deque<Span> spans_;  // oldest first
};

}  // namespace framewire
