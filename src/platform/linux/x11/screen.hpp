#pragma once

#include <memory>
#include <vector>

#include "capture/target_identity.hpp"
#include "framewire/capture.hpp"
#include "platform/linux/x11/target.hpp"

namespace framewire::x11 {

// RandR's monitors, or else the whole screen as one.
std::vector<MonitorInfo> list_monitors(const Display& display);

// watch_monitors() asks for the events after which the list of monitors may differ, and changes_monitors()
// recognises those events.
void watch_monitors(const Display& display);
bool changes_monitors(const Display& display, const xcb_generic_event_t& event);

// False where the root window does not hold the desktop, as under XWayland.
bool is_root_readable(const Display& display);
// Throws SourceFailure unless is_root_readable().
void check_screen_is_readable(const Display& display);

std::unique_ptr<Target> make_screen_target(const Display& display, const CaptureOptions& options,
                                           TargetIdentity& identity);

}  // namespace framewire::x11
