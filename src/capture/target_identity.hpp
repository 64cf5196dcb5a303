#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "capture/input/injector.hpp"
#include "capture/target.hpp"

namespace framewire {

// What TargetIdentity must ask a platform about its windows.
class WindowSystem {
 public:
  virtual ~WindowSystem() = default;

  virtual std::vector<WindowInfo> windows() = 0;
  // Starts to follow a window, and the program that owns it. Systems reuse ids, so an id alone proves
  // nothing.
  virtual void follow(std::uint64_t window) = 0;
  // Whether the window exists, and belongs to that program.
  virtual bool is_of_followed_program(std::uint64_t window) = 0;
  // Whether that program may yet open another window in its place.
  virtual bool may_replace_window() = 0;
};

// Keeps a capture on the monitor or window that its options first meant, while numbers, ids and titles
// change. It knows no OS. These throw SourceFailure.
class TargetIdentity {
 public:
  // What a monitor's number, or the primary monitor, means once none of the first monitors is left.
  enum class NewMonitors {
    kNothing,
    kSameNumber,  // as on Windows, where a remote desktop replaces them all
  };
  static constexpr Duration kReplacementPatience = 2s;

  explicit TargetIdentity(NewMonitors new_monitors = NewMonitors::kNothing) : new_monitors_(new_monitors) {}

  DesktopArea area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  std::uint64_t window(const std::string& id_or_title, WindowSystem& system, TimePoint now = Clock::now());

  // For Backend::target().
  const std::string& description() const { return description_; }
  // For Backend::picture_origin().
  PictureOrigin picture_origin(const CaptureOptions& options) const {
    return window_ ? PictureOrigin{region_corner(options), *window_} : PictureOrigin{area_corner_};
  }

 private:
  DesktopArea same_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  WindowInfo replacement(const std::string& id_or_title, WindowSystem& system, TimePoint now);

  NewMonitors new_monitors_;
  std::string description_;
  Point area_corner_;
  std::optional<std::string> asked_;  // the option that all below answers
  std::vector<std::string> monitor_names_;
  std::string monitor_name_;
  std::optional<std::uint64_t> window_;
  std::optional<TimePoint> gone_since_;
};

}  // namespace framewire
