#pragma once

#include <array>
#include <string>
#include <vector>

#include "framewire/capture.hpp"
#include "platform/windows/common/win32.hpp"

// The desktop around the capture: its monitors and their DPI.
namespace framewire::win32 {

// While this object lives, its thread sees physical pixels at any display scaling. Other threads are
// unaffected.
class PhysicalPixels {
 public:
  PhysicalPixels();
  PhysicalPixels(const PhysicalPixels&) = delete;
  PhysicalPixels& operator=(const PhysicalPixels&) = delete;
  ~PhysicalPixels();

 private:
  HANDLE previous_;
};

struct MonitorPlace {
  std::wstring device;  // a name such as \\.\DISPLAY1
  Rect area;

  friend bool operator==(const MonitorPlace&, const MonitorPlace&) = default;
};

// Which monitor shows which part of the desktop.
struct MonitorLayout {
  std::vector<MonitorPlace> places;
  std::vector<std::array<UINT32, 3>> ports;  // the ids of the adapter, the source and the target

  friend bool operator==(const MonitorLayout&, const MonitorLayout&) = default;
};

MonitorLayout monitor_layout();

// Returns 0 if the rate is unknown.
double refresh_hz_of(const wchar_t* device);
MonitorInfo describe_monitor(const wchar_t* device, Rect area);
// The order in which every backend numbers monitors: the primary one, then from left to right.
bool numbered_before(const MonitorInfo& a, const MonitorInfo& b);
std::vector<MonitorInfo> list_monitors();
// The device paths of the physical monitors that show `monitor`: several if it is mirrored, and none if
// Windows does not tell. A path stays with its hardware, whereas Windows gives an unplugged monitor's name to
// another monitor.
std::vector<std::wstring> hardware_behind(const MonitorInfo& monitor);
// The highest refresh rate among the monitors that `area` touches.
double fastest_refresh_hz(const std::vector<MonitorInfo>& monitors, Rect area);

// What an HDR monitor shows as SDR white, in units of 80 nits.
float sdr_white_level(const wchar_t* device);

}  // namespace framewire::win32
