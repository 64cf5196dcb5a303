#include "capture/target_identity.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "capture/source.hpp"
#include "os/process_list.hpp"

namespace framewire {
namespace {

std::optional<WindowInfo> only_match(std::span<const WindowInfo> windows, const std::string& id_or_title) {
  try {
    return select_window(windows, id_or_title);
  } catch (const SourceFailure&) {
    return std::nullopt;
  }
}

}  // namespace

WindowOwner WindowOwner::of_process(std::uint32_t process_id) {
  const std::optional<ProcessInfo> process = find_process(process_id);
  return process ? WindowOwner{process_id, process->name} : WindowOwner{};
}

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
    choose(chosen);
    asked_ = id_or_title;
    // An id means nothing in the program's next run.
    title_ = window_id_in(id_or_title) == chosen.id ? chosen.title : id_or_title;
  } else if (!system.is_of_followed_program(*window_)) {
    replace_closed_window(system, now);
  }
  look_at_open_window(system, now);
  return *window_;
}

void TargetIdentity::choose(const WindowInfo& window) {
  window_ = window.id;
  description_ = describe(window);
}

void TargetIdentity::look_at_open_window(WindowSystem& system, TimePoint now) {
  // A Store app's window tells its owner only while it is not minimised. A window that is just closing tells
  // none.
  if (WindowOwner owner = system.owner_of(*window_); !owner.program.empty()) owner_ = std::move(owner);
  seen_at_ = now;
  gone_since_.reset();
  if (!waits_for_window_) return;
  passed_over_.clear();
  for (const WindowInfo& other : system.windows()) {
    if (other.id != window_) passed_over_.emplace(other.id, system.owner_of(other.id).process_id);
  }
}

// The program can have been started again only between two looks, and then as another process. Every other
// window that is open at the closing was there before, and is not the one that the user meant.
void TargetIdentity::pass_over_windows_at_closing(WindowSystem& system, TimePoint now) {
  const bool may_have_restarted = now < seen_at_ + 3 * kWindowLookInterval;
  for (const WindowInfo& other : system.windows()) {
    const std::optional<std::uint32_t> process_id = system.owner_of(other.id).process_id;
    const bool is_same_process = process_id && process_id == owner_.process_id;
    if (is_same_process || !may_have_restarted) passed_over_.emplace(other.id, process_id);
  }
}

// Games and players swap their window on entering full screen. Another program's window is never taken.
void TargetIdentity::replace_closed_window(WindowSystem& system, TimePoint now) {
  using Kind = SourceFailure::Kind;
  std::vector<WindowInfo> windows = system.windows();
  std::erase_if(windows, [&](const WindowInfo& window) { return !system.is_of_followed_program(window.id); });
  if (const auto swapped = only_match(windows, *asked_)) return choose(*swapped);

  const bool is_news = !gone_since_;
  if (is_news) gone_since_ = now;
  if (waits_for_window_ && !owner_.program.empty()) {
    if (is_news) pass_over_windows_at_closing(system, now);
    if (const auto reopened = reopened_window(system)) {
      system.follow(reopened->id);
      return choose(*reopened);
    }
    owner_.process_id.reset();
    throw SourceFailure(
        Kind::kPaused, ErrorCode::kNoTarget,
        printable("the window was closed; waiting for " + owner_.program + " to open it again"));
  }
  // Some programs destroy the old window before they show the new one.
  if (system.may_replace_window() && now < *gone_since_ + kReplacementTimeout) {
    throw SourceFailure(Kind::kPaused, ErrorCode::kNoTarget,
                        "the window was closed; waiting a moment for its program to open another");
  }
  throw SourceFailure(Kind::kEnded, "the window was closed");
}

std::optional<WindowInfo> TargetIdentity::reopened_window(WindowSystem& system) const {
  std::vector<WindowInfo> windows = system.windows();
  std::erase_if(windows, [&](const WindowInfo& window) {
    const WindowOwner owner = system.owner_of(window.id);
    return owner.program != owner_.program || passed_over_.contains({window.id, owner.process_id});
  });
  return only_match(windows, title_);
}

}  // namespace framewire
