#include "capture/windows/desktop.hpp"

#include <dwmapi.h>

#include <tuple>

#include "capture/windows/failure.hpp"
#include "os/shared_library.hpp"
#include "os/windows/wide.hpp"

namespace framewire::win32 {
namespace {

// Returns the previous awareness, or null if this one is unknown here.
HANDLE set_dpi_awareness(HANDLE awareness) {
  static const auto set =
      SharedLibrary("user32.dll").find_as<HANDLE WINAPI(HANDLE)>("SetThreadDpiAwarenessContext");
  return set && awareness ? set(awareness) : nullptr;
}

Owned<HDESK> open_input_desktop(ACCESS_MASK rights) {
  if (const HDESK desktop = OpenInputDesktop(0, FALSE, rights)) return Owned<HDESK>(desktop);
  throw last_failure_of("OpenInputDesktop");
}

std::wstring name_of(HDESK desktop) {
  wchar_t name[256] = {};
  GetUserObjectInformationW(desktop, UOI_NAME, name, sizeof name - sizeof name[0], nullptr);
  return name;
}

// Calls an Enum function of Win32 with a callback that gathers its handles.
template <typename H, typename... Ignored>
BOOL CALLBACK gather(H handle, Ignored..., LPARAM list) noexcept {
  reinterpret_cast<std::vector<H>*>(list)->push_back(handle);
  return TRUE;
}

// The active paths from this device to a monitor: several if it is mirrored, none if Windows does not tell.
std::vector<DISPLAYCONFIG_PATH_INFO> display_paths_of(std::wstring_view device) {
  UINT32 path_count = 0;
  UINT32 mode_count = 0;
  if (GetDisplayConfigBufferSizes(QDC_ONLY_ACTIVE_PATHS, &path_count, &mode_count) != ERROR_SUCCESS)
    return {};
  std::vector<DISPLAYCONFIG_PATH_INFO> paths(path_count);
  std::vector<DISPLAYCONFIG_MODE_INFO> modes(mode_count);
  const LONG result = QueryDisplayConfig(QDC_ONLY_ACTIVE_PATHS, &path_count, paths.data(), &mode_count,
                                         modes.data(), nullptr);
  paths.resize(result == ERROR_SUCCESS ? path_count : 0);
  std::erase_if(paths, [&](const DISPLAYCONFIG_PATH_INFO& path) {
    DISPLAYCONFIG_SOURCE_DEVICE_NAME source{{DISPLAYCONFIG_DEVICE_INFO_GET_SOURCE_NAME, sizeof source,
                                             path.sourceInfo.adapterId, path.sourceInfo.id}};
    return DisplayConfigGetDeviceInfo(&source.header) != ERROR_SUCCESS || source.viewGdiDeviceName != device;
  });
  return paths;
}

// A mode's own figure comes second because it is rounded down: a cap of 59 would drop frames of 59.94 Hz.
double refresh_hz_of(const wchar_t* device) {
  // In both, 0 and 1 mean "the hardware's default".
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

bool is_in_task_bar(HWND window) {
  // Suspended apps and the windows of other virtual desktops count as visible, but are cloaked.
  DWORD cloaked = 0;
  DwmGetWindowAttribute(window, DWMWA_CLOAKED, &cloaked, sizeof cloaked);
  return IsWindowVisible(window) && cloaked == 0 && window != GetShellWindow() &&
         (GetWindowLongW(window, GWL_EXSTYLE) & WS_EX_TOOLWINDOW) == 0;
}

}  // namespace

PhysicalPixels::PhysicalPixels() : previous_(set_dpi_awareness(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE_V2)) {
  if (!previous_) previous_ = set_dpi_awareness(DPI_AWARENESS_CONTEXT_PER_MONITOR_AWARE);
}

PhysicalPixels::~PhysicalPixels() { set_dpi_awareness(previous_); }

void attach_input_desktop() {
  // Looking takes fewer rights than moving, and is nearly always enough.
  if (name_of(open_input_desktop(DESKTOP_READOBJECTS).get()) ==
      name_of(GetThreadDesktop(GetCurrentThreadId())))
    return;
  Owned<HDESK> input = open_input_desktop(GENERIC_ALL);
  if (!SetThreadDesktop(input.get())) throw last_failure_of("SetThreadDesktop");
  // A handle cannot be closed while a thread is on it, so it waits for the thread's next move.
  thread_local HDESK attached = nullptr;
  const Owned<HDESK> left(std::exchange(attached, input.release()));
}

Owned<HANDLE> keep_display_awake() {
  // A request only keeps a display on; this wakes one that is off.
  SetThreadExecutionState(ES_DISPLAY_REQUIRED);
  wchar_t why[] = L"The screen is being captured";
  REASON_CONTEXT reason{.Version = POWER_REQUEST_CONTEXT_VERSION,
                        .Flags = POWER_REQUEST_CONTEXT_SIMPLE_STRING};
  reason.Reason.SimpleReasonString = why;
  HANDLE request = PowerCreateRequest(&reason);
  if (request == INVALID_HANDLE_VALUE) return nullptr;
  PowerSetRequest(request, PowerRequestDisplayRequired);
  PowerSetRequest(request, PowerRequestSystemRequired);  // or the machine sleeps, and the display with it
  return Owned<HANDLE>(request);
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

std::vector<MonitorInfo> list_monitors() {
  const PhysicalPixels physical;
  std::vector<HMONITOR> handles;
  EnumDisplayMonitors(nullptr, nullptr, gather<HMONITOR, HDC, RECT*>, reinterpret_cast<LPARAM>(&handles));
  std::vector<MonitorInfo> monitors;
  for (const HMONITOR handle : handles) {
    MONITORINFOEXW info{};
    info.cbSize = sizeof info;
    if (!GetMonitorInfoW(handle, &info)) continue;
    monitors.push_back(describe_monitor(info.szDevice, to_rect(info.rcMonitor)));
  }
  std::ranges::sort(monitors, numbered_before);
  return monitors;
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

std::vector<WindowInfo> list_windows() {
  const PhysicalPixels physical;
  std::vector<HWND> handles;
  EnumWindows(gather<HWND>, reinterpret_cast<LPARAM>(&handles));
  std::vector<WindowInfo> windows;
  for (const HWND handle : handles) {
    // GetWindowText would wait for the window's thread if that is in this process.
    wchar_t title[512] = {};
    if (!is_in_task_bar(handle) || InternalGetWindowText(handle, title, std::size(title)) == 0) continue;
    windows.push_back({reinterpret_cast<std::uintptr_t>(handle), narrowed(title), window_area(handle)});
  }
  return windows;
}

Rect window_area(HWND window) {
  RECT area{};
  if (DwmGetWindowAttribute(window, DWMWA_EXTENDED_FRAME_BOUNDS, &area, sizeof area) != S_OK) {
    GetWindowRect(window, &area);
  }
  return to_rect(area);
}

void check_window(HWND window) {
  // Lost and not ended, because its program may have made another in its place.
  if (!IsWindow(window)) throw SourceFailure(Kind::kLost, "the window was closed");
  if (IsIconic(window) || !IsWindowVisible(window) || window_area(window).empty()) {
    throw SourceFailure(Kind::kPaused, ErrorCode::kTargetHidden,
                        "the window is minimised or hidden; restore it to resume");
  }
}

}  // namespace framewire::win32
