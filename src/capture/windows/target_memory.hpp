#pragma once

#include "capture/target_identity.hpp"
#include "capture/windows/win32.hpp"

namespace framewire::win32 {

// The target's identity on Windows. The backends of one capture share it, so that a fallback shows the same
// thing.
class TargetMemory : private WindowSystem {
 public:
  DesktopArea area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
    return identity_.area(monitors, options);
  }
  // Throws unless the window can be captured now.
  HWND window(const std::string& id_or_title);
  const std::string& description() const { return identity_.description(); }

 private:
  std::vector<WindowInfo> windows() override;
  void follow(std::uint64_t window) override;
  bool is_of_followed_program(std::uint64_t window) override;
  bool may_replace_window() override;

  TargetIdentity identity_{TargetIdentity::NewMonitors::kSameNumber};
  DWORD process_ = 0;
  Owned<HANDLE> process_handle_;  // null if Windows refuses it
};

}  // namespace framewire::win32
