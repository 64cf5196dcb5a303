#include "capture/target.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "capture/source.hpp"
#include "feed/cadence.hpp"
#include "feed/framing.hpp"

namespace framewire {
namespace {

// This rate is assumed for a monitor that does not tell its own, such as a virtual monitor.
constexpr double kUnknownRefreshHz = 60;

[[noreturn]] void fail(const std::string& reason) {
  throw SourceFailure(SourceFailure::Kind::kNoTarget, printable(reason));
}

// Null for "all", and for what no monitor is called.
const MonitorInfo* find_monitor(std::span<const MonitorInfo> monitors, const std::string& wanted) {
  if (const MonitorInfo* monitor = monitor_by_rank(monitors, wanted)) return monitor;
  const auto named = std::ranges::find(monitors, lowercase(wanted),
                                       [](const MonitorInfo& monitor) { return lowercase(monitor.name); });
  return named == monitors.end() ? nullptr : &*named;
}

Rect whole_target(std::span<const MonitorInfo> monitors, const std::string& wanted) {
  if (monitors.empty()) fail("no monitor is connected");
  if (const MonitorInfo* monitor = find_monitor(monitors, wanted)) return monitor->area;

  Rect all;
  std::string choices;
  for (std::size_t i = 0; i < monitors.size(); ++i) {
    all = bounding(all, monitors[i].area);
    choices += fmt::format("{} ({}), ", i + 1, monitors[i].name);
  }
  if (lowercase(wanted) != "all")
    fail(fmt::format("there is no monitor '{}'; choose {}or all", wanted, choices));
  return all;
}

}  // namespace

void validate(const CaptureOptions& options) {
  if (options.clipboard && !options.control) throw UsageError("the clipboard is shared only with control");
  if (!options.monitor.empty() && !options.window.empty()) {
    throw UsageError("choose a monitor or a window, not both");
  }
  if (options.region && lowercase(options.monitor) == "any") {
    throw UsageError("a region lies on one monitor: name that monitor, not any");
  }
  if (options.sound && !options.sound_of.empty()) {
    throw UsageError("choose the sound of an output or of one program, not both");
  }
  if (options.max_fps != 0) check_frame_rate(options.max_fps);
  Framing::of(options).validate();
}

const MonitorInfo* monitor_by_rank(std::span<const MonitorInfo> monitors, const std::string& wanted) {
  const auto primary = std::ranges::find_if(monitors, &MonitorInfo::primary);
  if (wanted.empty() && primary != monitors.end()) return &*primary;
  const std::size_t number = wanted.empty() ? 1 : parse_integer<std::size_t>(wanted).value_or(0);
  return number >= 1 && number <= monitors.size() ? &monitors[number - 1] : nullptr;
}

DesktopArea select_area(std::span<const MonitorInfo> monitors, const CaptureOptions& options) {
  const Rect target = whole_target(monitors, options.monitor);
  DesktopArea result{.area = translated(select_region(target.size(), options), target.origin())};
  for (std::size_t i = 0; i < monitors.size(); ++i) {
    if (intersection(monitors[i].area, result.area).empty()) continue;
    result.monitors.push_back(i);
    result.refresh_hz = std::max(result.refresh_hz, monitors[i].refresh_hz);
  }
  if (result.monitors.empty()) fail("the region lies between the monitors; move it onto one");
  return result;
}

std::optional<std::uint64_t> window_id_in(const std::string& id_or_title) {
  const std::string key = search_key(id_or_title);
  return key.starts_with("0x") ? parse_integer<std::uint64_t>(key.substr(2), 16)
                               : parse_integer<std::uint64_t>(key);
}

WindowInfo select_window(std::span<const WindowInfo> windows, const std::string& id_or_title) {
  const std::string key = search_key(id_or_title);
  const std::optional<std::uint64_t> id = window_id_in(id_or_title);
  // The lists go from the closest kind of match to the loosest.
  std::vector<WindowInfo> as_listed;
  std::vector<WindowInfo> whole;
  std::vector<WindowInfo> partly;
  for (const WindowInfo& window : windows) {
    if (window.id == id) return window;
    if (window.title == id_or_title || plain_line(window.title) == id_or_title) as_listed.push_back(window);
    if (key.empty()) continue;
    const std::string title = search_key(window.title);
    if (title == key) whole.push_back(window);
    if (title.find(key) != std::string::npos) partly.push_back(window);
  }

  const auto& loose = whole.empty() ? partly : whole;
  const auto& matches = as_listed.empty() ? loose : as_listed;
  if (matches.size() == 1) return matches.front();
  if (matches.empty()) fail(fmt::format("no window matches '{}'", id_or_title));
  std::string choices;
  for (const WindowInfo& match : matches) {
    choices += fmt::format("{}{} ({})", choices.empty() ? "" : ", ", match.id, plain_line(match.title));
  }
  fail(fmt::format("several windows match '{}'; choose one by its id: {}", id_or_title, choices));
}

Rect select_region(Size target, const CaptureOptions& options) try {
  return Framing::of(options).region_in(target, options.window.empty() ? "screen" : "window");
} catch (const Error& error) {
  fail(error.what());
}

std::string describe(const WindowInfo& window) {
  return fmt::format("window {} ({})", window.id, plain_line(window.title));
}

std::string describe(std::span<const MonitorInfo> monitors, const std::string& wanted) {
  const MonitorInfo* monitor = find_monitor(monitors, wanted);
  return monitor ? "monitor " + printable(monitor->name) : "all monitors";
}

void check_output_size(Size unscaled, const CaptureOptions& options) { output_size(unscaled, options); }

Size output_size(Size unscaled, const CaptureOptions& options) try {
  return Framing::of(options).scaled(unscaled);
} catch (const Error& error) {
  fail(error.what());
}

double frame_rate(const CaptureOptions& options, double refresh_hz) {
  if (options.max_fps > 0) return options.max_fps;
  return refresh_hz > 0 ? std::clamp(refresh_hz, kLowestFps, kHighestFps) : kUnknownRefreshHz;
}

}  // namespace framewire
