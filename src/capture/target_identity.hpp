#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "capture/target.hpp"
#include "control/injector.hpp"

namespace framewire {

struct WindowOwner {
  std::optional<std::uint32_t> process_id{};
  std::string program{};  // the same in each of its runs; empty if it is not known

  static WindowOwner of_process(std::uint32_t process_id);
};

// What TargetIdentity must ask a platform about its windows.
class WindowSystem {
 public:
  virtual ~WindowSystem() = default;

  virtual std::vector<WindowInfo> windows() = 0;
  virtual WindowOwner owner_of(std::uint64_t window) = 0;
  // Starts to follow a window, and the program that owns it. Systems reuse ids, so an id alone proves
  // nothing.
  virtual void follow(std::uint64_t window) = 0;
  // Whether the window exists, and belongs to the followed program.
  virtual bool is_of_followed_program(std::uint64_t window) = 0;
  // Whether the followed program may yet open another window in the place of a closed one.
  virtual bool may_replace_window() = 0;
};

// Keeps a capture on the monitor or window that its options first meant, while numbers, ids and titles
// change. It knows no OS. area() and window() throw SourceFailure.
class TargetIdentity {
 public:
  // What a monitor's number, or the primary monitor, means once none of the first monitors is left.
  enum class NewMonitors {
    kNothing,
    kSameNumber,  // as on Windows, where a remote desktop replaces them all
  };
  // A closed window's program has this long to open another in its place, before the share ends.
  static constexpr Duration kReplacementTimeout = 2s;
  static constexpr Duration kWindowLookInterval = 1s;

  explicit TargetIdentity(NewMonitors new_monitors = NewMonitors::kNothing) : new_monitors_(new_monitors) {}

  // From now on a closed window is a pause, until its program opens such a window again. To tell a reopened
  // window from one that was open already, call window() as soon as the window closes, or else every
  // kWindowLookInterval.
  void wait_for_closed_window() { waits_for_window_ = true; }

  DesktopArea area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  std::uint64_t window(const std::string& id_or_title, WindowSystem& system, TimePoint now = Clock::now());

  // For Backend::target().
  const std::string& description() const { return description_; }
  // For Backend::window_process().
  std::optional<std::uint32_t> window_process() const { return owner_.process_id; }
  // For Backend::picture_origin().
  PictureOrigin picture_origin(const CaptureOptions& options) const {
    return window_ ? PictureOrigin{region_corner(options), *window_} : PictureOrigin{area_corner_};
  }

 private:
  DesktopArea same_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
  void choose(const WindowInfo& window);
  void look_at_open_window(WindowSystem& system, TimePoint now);
  void pass_over_windows_at_closing(WindowSystem& system, TimePoint now);
  void replace_closed_window(WindowSystem& system, TimePoint now);
  std::optional<WindowInfo> reopened_window(WindowSystem& system) const;

  NewMonitors new_monitors_;
  bool waits_for_window_ = false;
  std::string description_;
  Point area_corner_;
  std::optional<std::string> asked_;  // the option that all below answers
  std::vector<std::string> monitor_names_;
  std::string monitor_name_;
  std::optional<std::uint64_t> window_;
  WindowOwner owner_;
  std::string title_;  // which a reopened window must match
  // The windows that were open beside the chosen one, each with its process. The user did not mean any of
  // them.
  std::set<std::pair<std::uint64_t, std::optional<std::uint32_t>>> passed_over_;
  TimePoint seen_at_{};
  std::optional<TimePoint> gone_since_;
};

}  // namespace framewire
