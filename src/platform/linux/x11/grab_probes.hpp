#pragma once

#include "platform/linux/x11/display.hpp"

// X has no request that tells of other clients' grabs, but refuses a grab that would clash with one. The
// probes below try such grabs in ways that send no event to anybody.
namespace framewire::x11 {

enum class Device { kPointer, kKeyboard };

// The window lasts as long as the connection.
xcb_window_t make_unmapped_window(const Display& display);
// Whether another client has the device now. `unmapped` is from make_unmapped_window().
bool is_grabbed(const Display& display, Device device, xcb_window_t unmapped);

// A press of one of a device's buttons or keys.
struct Press {
  Device device = Device::kKeyboard;
  std::uint8_t code = 0;  // the button's number, or the keycode
  std::uint16_t modifiers = 0;
};

// Whether another client has a passive grab on the window, which this press would activate.
bool has_passive_grab(const Display& display, xcb_window_t window, Press press);

}  // namespace framewire::x11
