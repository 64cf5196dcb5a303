#pragma once

#include <chrono>

namespace framewire {

using Clock = std::chrono::steady_clock;
using TimePoint = Clock::time_point;
using Duration = Clock::duration;
using namespace std::chrono_literals;

// A deadline that never comes. Adding to it overflows.
inline constexpr TimePoint kNever = TimePoint::max();

constexpr double to_seconds(Duration duration) { return std::chrono::duration<double>(duration).count(); }
constexpr double to_ms(Duration duration) { return to_seconds(duration) * 1000; }
constexpr Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds));
}

}  // namespace framewire
