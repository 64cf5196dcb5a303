#include "platform/windows/common/target_memory.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "platform/windows/common/desktop.hpp"
#include "platform/windows/common/failure.hpp"
#include "platform/windows/common/input_desktop.hpp"
#include "platform/windows/common/top_level.hpp"

namespace framewire::win32 {

DesktopArea TargetMemory::area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
  DesktopArea selected = same_area(monitors, options);
  area_corner_ = selected.area.origin();
  return selected;
}

// Windows gives an unplugged monitor's name to another monitor, so the name counts only where the hardware is
// not known.
DesktopArea TargetMemory::same_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
  if (is_remote_session() || lowercase(options.monitor) == "all") return identity_.area(monitors, options);
  if (chosen_ && chosen_->option == options.monitor) {
    CaptureOptions by_name = options;
    by_name.monitor = present_name_of_chosen(monitors).value_or("");
    if (!by_name.monitor.empty()) return select_area(monitors, by_name);
    throw SourceFailure(Kind::kNoTarget, "the monitor " + chosen_->name + " is gone");
  }

  DesktopArea selected = identity_.area(monitors, options);
  const MonitorInfo& monitor = monitors[selected.monitors.front()];
  if (auto hardware = hardware_behind(monitor); !hardware.empty()) {
    chosen_ = {options.monitor, monitor.name, std::move(hardware)};
  }
  return selected;
}

std::optional<std::string> TargetMemory::present_name_of_chosen(std::span<const MonitorInfo> monitors) const {
  for (const MonitorInfo& monitor : monitors) {
    const std::vector<std::wstring> hardware = hardware_behind(monitor);
    if (std::ranges::find_first_of(hardware, chosen_->hardware) != hardware.end()) return monitor.name;
  }
  return std::nullopt;
}

HWND TargetMemory::window(const std::string& id_or_title) {
  id_or_title_ = id_or_title;
  const HWND handle = handle_of(identity_.window(id_or_title, *this, timer_->now()));
  check_window(handle);
  return handle;
}

std::vector<WindowInfo> TargetMemory::windows() { return list_windows(); }

WindowOwner TargetMemory::owner_of(std::uint64_t window) {
  // The frame of a Store app belongs to Windows. Only the window inside the frame belongs to the app.
  const HWND content = FindWindowExW(handle_of(window), nullptr, L"Windows.UI.Core.CoreWindow", nullptr);
  const DWORD process = process_of(content ? content : handle_of(window));
  return process == 0 ? WindowOwner{} : WindowOwner::of_process(process);
}

void TargetMemory::follow(std::uint64_t window) {
  tracker_.emplace(handle_of(window), id_or_title_, *timer_);
}

bool TargetMemory::is_of_followed_program(std::uint64_t window) {
  return tracker_->tracks(handle_of(window));
}

bool TargetMemory::may_replace_window() { return tracker_->may_get_replacement(); }

}  // namespace framewire::win32
