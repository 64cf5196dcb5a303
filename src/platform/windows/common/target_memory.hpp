#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "capture/target_identity.hpp"
#include "platform/windows/common/window_tracker.hpp"

namespace framewire::win32 {

// Remembers which monitor or window is being captured. The backends of one capture share this object, so that
// a fallback shows the same thing.
class TargetMemory : private WindowSystem {
 public:
  explicit TargetMemory(const CaptureOptions& options = {},
                        std::shared_ptr<Timer> timer = std::make_shared<Timer>())
      : timer_(std::move(timer)) {
    if (options.waits_for_window) identity_.wait_for_closed_window();
  }

  DesktopArea area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  // Throws unless the window can be captured now.
  HWND window(const std::string& id_or_title);
  const std::string& description() const { return identity_.description(); }
  std::optional<std::uint32_t> window_process() const { return identity_.window_process(); }
  PictureOrigin picture_origin(const CaptureOptions& options) const {
    return options.window.empty() ? PictureOrigin{area_corner_} : identity_.picture_origin(options);
  }

 private:
  struct ChosenMonitor {
    std::string option;
    std::string name;  // the monitor's name when it was chosen
    std::vector<std::wstring> hardware;
  };

  DesktopArea same_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  std::optional<std::string> present_name_of_chosen(std::span<const MonitorInfo> monitors) const;

  std::vector<WindowInfo> windows() override;
  WindowOwner owner_of(std::uint64_t window) override;
  void follow(std::uint64_t window) override;
  bool is_of_followed_program(std::uint64_t window) override;
  bool may_replace_window() override;

  std::shared_ptr<Timer> timer_;
  TargetIdentity identity_{TargetIdentity::NewMonitors::kSameNumber};
  std::optional<ChosenMonitor> chosen_;
  Point area_corner_;
  std::string id_or_title_;
  std::optional<WindowTracker> tracker_;
};

}  // namespace framewire::win32
