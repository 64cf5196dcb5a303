#include "capture/windows/window_tracker.hpp"

#include "capture/target_identity.hpp"
#include "capture/windows/top_level.hpp"
#include "os/timer.hpp"

namespace framewire::win32 {
namespace {

constexpr Duration kLookPeriod = 500ms;
constexpr Duration kLongestGap = TargetIdentity::kReplacementPatience + kLookPeriod;

}  // namespace

WindowTracker::WindowTracker(HWND window)
    : process_(process_of(window)),
      process_handle_(OpenProcess(SYNCHRONIZE, FALSE, process_)),
      tracked_{window} {
  for (const HWND other : task_bar_windows_of(process_)) opened_at_[other] = tracked_seen_at_ - 1h;
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_until(Clock::now() + kLookPeriod, stop)) {
      const std::scoped_lock lock(mutex_);
      look();
    }
  });
}

bool WindowTracker::tracks(HWND window) {
  const std::scoped_lock lock(mutex_);
  look();
  return tracked_.contains(window);
}

bool WindowTracker::may_get_replacement() {
  if (process_handle_ && WaitForSingleObject(process_handle_.get(), 0) == WAIT_OBJECT_0) return false;
  const std::scoped_lock lock(mutex_);
  return Clock::now() < tracked_seen_at_ + kLongestGap;
}

void WindowTracker::look() {
  const TimePoint now = Clock::now();
  std::erase_if(opened_at_, [](const auto& entry) { return !IsWindow(entry.first); });
  for (const HWND window : task_bar_windows_of(process_)) opened_at_.emplace(window, now);

  std::erase_if(tracked_, [this](HWND window) { return process_ == 0 || process_of(window) != process_; });
  if (tracked_.empty()) {
    for (const auto& [window, opened_at] : opened_at_) {
      if (std::chrono::abs(opened_at - tracked_seen_at_) < kLongestGap) tracked_.insert(window);
    }
  }
  if (!tracked_.empty()) tracked_seen_at_ = now;
}

}  // namespace framewire::win32
