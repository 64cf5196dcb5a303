#include "capture/target_identity.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "capture/source.hpp"

namespace framewire {

DesktopArea TargetIdentity::area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
  DesktopArea selected = same_area(monitors, options);
  area_corner_ = selected.area.origin();
  return selected;
}

DesktopArea TargetIdentity::same_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
  const bool familiar = std::ranges::any_of(monitors, [&](const MonitorInfo& monitor) {
    return std::ranges::count(monitor_names_, monitor.name) > 0;
  });
  if (asked_ == options.monitor && (familiar || new_monitors_ == NewMonitors::kNothing)) {
    const auto same = std::ranges::find(monitors, monitor_name_, &MonitorInfo::name);
    if (same == monitors.end()) {
      throw SourceFailure(SourceFailure::Kind::kNoTarget,
                          printable("the monitor " + monitor_name_ + " is gone"));
    }
    CaptureOptions renumbered = options;
    renumbered.monitor = std::to_string(same - monitors.begin() + 1);
    return select_area(monitors, renumbered);
  }

  DesktopArea selected = select_area(monitors, options);
  description_ = describe(monitors, options.monitor);
  // A name, or "all", keeps its meaning by itself.
  const MonitorInfo* chosen = monitor_by_rank(monitors, options.monitor);
  if (chosen == nullptr) return selected;
  asked_ = options.monitor;
  monitor_name_ = chosen->name;
  monitor_names_.clear();
  for (const MonitorInfo& monitor : monitors) monitor_names_.push_back(monitor.name);
  return selected;
}

std::uint64_t TargetIdentity::window(const std::string& id_or_title, WindowSystem& system, TimePoint now) {
  if (!window_ || asked_ != id_or_title) {
    const WindowInfo chosen = select_window(system.windows(), id_or_title);
    system.follow(chosen.id);
    window_ = chosen.id;
    description_ = describe(chosen);
    asked_ = id_or_title;
  } else if (!system.is_of_followed_program(*window_)) {
    const WindowInfo chosen = replacement(id_or_title, system, now);
    window_ = chosen.id;
    description_ = describe(chosen);
  }
  gone_since_.reset();
  return *window_;
}

// Games and players swap their window on entering full screen. Another program's is never taken.
WindowInfo TargetIdentity::replacement(const std::string& id_or_title, WindowSystem& system, TimePoint now) {
  using Kind = SourceFailure::Kind;
  std::vector<WindowInfo> windows = system.windows();
  std::erase_if(windows, [&](const WindowInfo& window) { return !system.is_of_followed_program(window.id); });
  try {
    return select_window(windows, id_or_title);
  } catch (const SourceFailure&) {
    // Some destroy the old window before they show the new one.
    if (!gone_since_) gone_since_ = now;
    if (system.may_replace_window() && now < *gone_since_ + kReplacementPatience) {
      throw SourceFailure(Kind::kPaused, ErrorCode::kNoTarget,
                          "the window was closed; waiting a moment for its program to open another");
    }
    throw SourceFailure(Kind::kEnded, "the window was closed");
  }
}

}  // namespace framewire
