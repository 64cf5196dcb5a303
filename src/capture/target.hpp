#pragma once

#include <span>
#include <vector>

#include "base/time.hpp"
#include "framewire/capture.hpp"

// What the capture options mean, alike for every backend.
namespace framewire {

// Throws UsageError for options that are wrong on any machine.
void validate(const CaptureOptions& options);

struct DesktopArea {
  Rect area;                          // in desktop coordinates, with the region applied
  std::vector<std::size_t> monitors;  // those that it touches
  double refresh_hz = 0;              // of the fastest of them
};

// The monitor that a number means now, or the primary one for an empty text. Null for any other text.
const MonitorInfo* monitor_by_rank(std::span<const MonitorInfo> monitors, const std::string& wanted);

// The three select functions throw a SourceFailure of kind kNoTarget, which lists the choices.
DesktopArea select_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options);
WindowInfo select_window(std::span<const WindowInfo> windows, const std::string& id_or_title);
// The part of a monitor or window of this size that options.region leaves.
Rect select_region(Size target, const CaptureOptions& options);

// The number that the option spells, in decimal or with 0x; nothing if it is only a title.
std::optional<std::uint64_t> window_id_in(const std::string& id_or_title);

// The corner of the part of a window that options.region leaves.
inline Point region_corner(const CaptureOptions& options) { return options.region.value_or(Rect{}).origin(); }

// describe() names a target for people.
std::string describe(const WindowInfo& window);
std::string describe(std::span<const MonitorInfo> monitors, const std::string& wanted);

// The size of the frames made from a picture of this size. Throws a SourceFailure of kind kNoTarget if the
// frames would be beyond the limits.
Size output_size(Size unscaled, const CaptureOptions& options);
// Throws as output_size() does, so that a source can refuse before it takes any memory.
void check_output_size(Size unscaled, const CaptureOptions& options);

// The most frames a second that the options ask of a monitor. `refresh_hz` is 0 if the monitor's rate is
// unknown.
double frame_rate(const CaptureOptions& options, double refresh_hz);
inline Duration frame_period(const CaptureOptions& options, double refresh_hz) {
  return from_seconds(1 / frame_rate(options, refresh_hz));
}

}  // namespace framewire
