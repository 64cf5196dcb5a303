#include "platform/windows/common/desktop.hpp"

#include <algorithm>
#include <tuple>

#include "os/shared_library.hpp"
#include "os/windows/wide.hpp"

namespace framewire::win32 {
namespace {

// Returns the previous awareness, or null if this Windows does not know the new one.
HANDLE set_dpi_awareness(HANDLE awareness) {
  static const auto set =
      SharedLibrary("user32.dll").find_as<HANDLE WINAPI(HANDLE)>("SetThreadDpiAwarenessContext");
  return set && awareness ? set(awareness) : nullptr;
}

// Returns an empty list if Windows does not tell.
std::vector<DISPLAYCONFIG_PATH_INFO> active_display_paths() {
  UINT32 path_count = 0;
  UINT32 mode_count = 0;
  if (GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &path_count, &mode_count) != ERROR_SUCCESS)
    return {};
  std::vector<DISPLAYCONFIG_PATH_INFO> paths(path_count);
  std::vector<DISPLAYCONFIG_MODE_INFO> modes(mode_count);
  const LONG result = QueryDisplayConfig(QDC_ONLY_ACTIVE_PATHS, &path_count, paths.data(), &mode_count,
                                         modes.data(), nullptr);
  paths.resize(result == ERROR_SUCCESS ? path_count : 0);
  return paths;
}

// The paths that lead from this device to a monitor. A mirrored device has several.
std::vector<DISPLAYCONFIG_PATH_INFO> display_paths_of(std::wstring_view device) {
  std::vector<DISPLAYCONFIG_PATH_INFO> paths = active_display_paths();
  std::erase_if(paths, [&](const DISPLAYCONFIG_PATH_INFO& path) {
    DISPLAYCONFIG_SOURCE_DEVICE_NAME source{{DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME, sizeof source,
                                             path.sourceInfo.adapterId, path.sourceInfo.id}};
    return DisplayConfigGetDeviceInfo(&source.header) != ERROR_SUCCESS || source.viewGdiDeviceName != device;
  });
  return paths;
}

std::vector<MonitorPlace> monitor_places() {
  const PhysicalPixels physical;
  std::vector<MonitorPlace> places;
  const auto add = [](HMONITOR monitor, HDC, RECT*, LPARAM list) noexcept -> BOOL {
    MONITORINFOEXW info{};
    info.cbSize = sizeof info;
    if (GetMonitorInfoW(monitor, &info)) {
      reinterpret_cast<std::vector<MonitorPlace>*>(list)->push_back({info.szDevice, to_rect(info.rcMonitor)});
    }
    return TRUE;
  };
  EnumDisplayMonitors(nullptr, nullptr, add, reinterpret_cast<LPARAM>(&places));
  return places;
}

}  // namespace

PhysicalPixels::PhysicalPixels() : previous_(set_dpi_awareness(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)) {
  if (!previous_) previous_ = set_dpi_awareness(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE);
}

PhysicalPixels::~PhysicalPixels() { set_dpi_awareness(previous_); }

// The display mode's own rate is only the fallback, because it is rounded down: a cap of 59 would drop frames
// at 59.94 Hz.
double refresh_hz_of(const wchar_t* device) {
  // In the paths and in the mode alike, a rate of 0 or 1 means "the hardware's default".
  double fastest_hz = 0;
  for (const DISPLAYCONFIG_PATH_INFO& path : display_paths_of(device)) {
    const auto [cycles, seconds] = path.targetInfo.refreshRate;
    if (seconds > 0 && cycles > seconds)
      fastest_hz = std::max(fastest_hz, static_cast<double>(cycles) / seconds);
  }
  if (fastest_hz > 0) return fastest_hz;
  DEVMODEW mode{};
  mode.dmSize = sizeof mode;
  const bool known =
      EnumDisplaySettingsW(device, ENUM_CURRENT_SETTINGS, &mode) && mode.dmDisplayFrequency > 1;
  return known ? mode.dmDisplayFrequency : 0;
}

MonitorInfo describe_monitor(const wchar_t* device, Rect area) {
  const std::string path = narrowed(device);
  return {.name = path.substr(path.rfind('\\') + 1),
          .area = area,
          .refresh_hz = refresh_hz_of(device),
          .primary = area.origin() == Point{}};
}

bool numbered_before(const MonitorInfo& a, const MonitorInfo& b) {
  return std::tuple(!a.primary, a.area.x, a.area.y) < std::tuple(!b.primary, b.area.x, b.area.y);
}

MonitorLayout monitor_layout() {
  MonitorLayout layout{.places = monitor_places()};
  for (const DISPLAYCONFIG_PATH_INFO& path : active_display_paths()) {
    layout.ports.push_back({path.targetInfo.adapterId.LowPart, path.sourceInfo.id, path.targetInfo.id});
  }
  return layout;
}

std::vector<MonitorInfo> list_monitors() {
  std::vector<MonitorInfo> monitors;
  for (const auto& [device, area] : monitor_places())
    monitors.push_back(describe_monitor(device.c_str(), area));
  std::ranges::sort(monitors, numbered_before);
  return monitors;
}

std::vector<std::wstring> hardware_behind(const MonitorInfo& monitor) {
  std::vector<std::wstring> found;
  for (const DISPLAYCONFIG_PATH_INFO& path : display_paths_of(LR"(\\.\)" + widened(monitor.name))) {
    DISPLAYCONFIG_TARGET_DEVICE_NAME target{{DISPLAYCONFIG_DEVICE_INFO_GET_TARGET_NAME, sizeof target,
                                             path.targetInfo.adapterId, path.targetInfo.id}};
    if (DisplayConfigGetDeviceInfo(&target.header) == ERROR_SUCCESS && target.monitorDevicePath[0] != 0) {
      found.emplace_back(target.monitorDevicePath);
    }
  }
  return found;
}

double fastest_refresh_hz(const std::vector<MonitorInfo>& monitors, Rect area) {
  double fastest = 0;
  for (const MonitorInfo& monitor : monitors) {
    if (!intersection(monitor.area, area).empty()) fastest = std::max(fastest, monitor.refresh_hz);
  }
  return fastest;
}

float sdr_white_level(const wchar_t* device) {
  // DISPLAYCONFIG_SDR_WHITE_LEVEL, which MinGW's headers lack.
  struct WhiteLevel {
    DISPLAYCONFIG_DEVICE_INFO_HEADER header;
    ULONG thousandths;
  };
  constexpr auto kGetWhiteLevel = static_cast<DISPLAYCONFIG_DEVICE_INFO_TYPE>(11);

  for (const DISPLAYCONFIG_PATH_INFO& path : display_paths_of(device)) {
    WhiteLevel white{{kGetWhiteLevel, sizeof white, path.targetInfo.adapterId, path.targetInfo.id}};
    if (DisplayConfigGetDeviceInfo(&white.header) == ERROR_SUCCESS && white.thousandths > 0) {
      return static_cast<float>(white.thousandths) / 1000;
    }
  }
  return 1;
}

}  // namespace framewire::win32
