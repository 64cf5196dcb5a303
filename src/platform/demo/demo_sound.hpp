#pragma once

#include "listen/service.hpp"

namespace framewire {

// The demo beeps for this long at the start of each second of the steady clock, and shows a lamp meanwhile.
inline constexpr Duration kDemoBeepLength = 100ms;
inline constexpr int kDemoLeftHz = 660;
inline constexpr int kDemoRightHz = 880;

// The demo's sound service has one output and no microphone.
std::unique_ptr<SoundService> connect_to_demo_sound(const std::stop_token& stop);

}  // namespace framewire
