#include "platform/windows/common/window_tracker.hpp"

#include "capture/source.hpp"
#include "capture/target_identity.hpp"
#include "platform/windows/common/top_level.hpp"

namespace framewire::win32 {
namespace {

constexpr Duration kLookPeriod = 500ms;
constexpr Duration kLongestGap = TargetIdentity::kReplacementTimeout + kLookPeriod;

}  // namespace

WindowTracker::WindowTracker(HWND window, std::string id_or_title, Timer& timer)
    : id_or_title_(std::move(id_or_title)),
      timer_(timer),
      process_(process_of(window)),
      process_handle_(OpenProcess(SYNCHRONIZE, FALSE, process_)),
      tracked_(window) {
  // Windows that are open already count as opened long ago, so that none of them passes for a replacement.
  for (const HWND other : windows_of(process_)) opened_at_[other] = tracked_seen_at_ - 1h;
  thread_ = std::jthread([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      timer_.sleep_until(timer_.now() + kLookPeriod, stop);
      const std::scoped_lock lock(mutex_);
      look();
    }
  });
}

bool WindowTracker::tracks(HWND window) {
  const std::scoped_lock lock(mutex_);
  look();
  return window == tracked_;
}

bool WindowTracker::may_get_replacement() {
  if (process_handle_ && WaitForSingleObject(process_handle_.get(), 0) == WAIT_OBJECT_0) return false;
  const std::scoped_lock lock(mutex_);
  return timer_.now() < tracked_seen_at_ + kLongestGap;
}

void WindowTracker::look() {
  const TimePoint now = timer_.now();
  std::erase_if(opened_at_, [](const auto& entry) { return !IsWindow(entry.first); });
  for (const HWND window : windows_of(process_)) opened_at_.emplace(window, now);

  if (process_ == 0 || process_of(tracked_) != process_) tracked_ = nullptr;
  if (!tracked_ && now < tracked_seen_at_ + kLongestGap + kLookPeriod) tracked_ = find_replacement();
  if (tracked_) tracked_seen_at_ = now;
}

HWND WindowTracker::find_replacement() const {
  std::vector<WindowInfo> candidates = list_windows();
  std::erase_if(candidates, [this](const WindowInfo& window) {
    const auto opened = opened_at_.find(handle_of(window.id));
    return opened == opened_at_.end() || std::chrono::abs(opened->second - tracked_seen_at_) >= kLongestGap;
  });
  try {
    return handle_of(select_window(candidates, id_or_title_).id);
  } catch (const SourceFailure&) {
    return nullptr;
  }
}

}  // namespace framewire::win32
