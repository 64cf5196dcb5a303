#pragma once

#include <vector>

#include "capture/windows/win32.hpp"
#include "framewire/capture.hpp"

// The desktop around the capture: monitors, windows, DPI, the lock screen and display sleep.
namespace framewire::win32 {

// While it lives, this thread sees physical pixels at any display scaling. Other threads are unaffected.
class PhysicalPixels {
 public:
  PhysicalPixels();
  PhysicalPixels(const PhysicalPixels&) = delete;
  PhysicalPixels& operator=(const PhysicalPixels&) = delete;
  ~PhysicalPixels();

 private:
  HANDLE previous_;
};

// Moves this thread to the desktop that is on the screen. Throws a pause if it may not.
void attach_input_desktop();

// Wakes the display, and keeps it on until the handle is closed: one that sleeps makes no frames.
Owned<HANDLE> keep_display_awake();

// `device` is a name such as \\.\DISPLAY1.
MonitorInfo describe_monitor(const wchar_t* device, Rect area);
// The order in which every backend numbers monitors: the primary one, then from left to right.
bool numbered_before(const MonitorInfo& a, const MonitorInfo& b);
std::vector<MonitorInfo> list_monitors();
// Of the monitors that `area` touches.
double fastest_refresh_hz(const std::vector<MonitorInfo>& monitors, Rect area);

// What an HDR monitor shows as SDR white, in units of 80 nits.
float sdr_white_level(const wchar_t* device);

// The windows that a user would see in the task bar.
std::vector<WindowInfo> list_windows();
// With the title bar, but without the invisible borders for resizing.
Rect window_area(HWND window);
// The one that shows most of the window.
inline HMONITOR monitor_of(HWND window) { return MonitorFromWindow(window, MONITOR_DEFAULTTONEAREST); }
// Throws unless the window is there and has something to show.
void check_window(HWND window);

}  // namespace framewire::win32
