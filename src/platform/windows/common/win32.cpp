#include "platform/windows/common/win32.hpp"

namespace framewire::win32 {
namespace {

double counter_seconds(std::int64_t ticks) {
  LARGE_INTEGER frequency{};
  QueryPerformanceFrequency(&frequency);
  return static_cast<double>(ticks) / static_cast<double>(frequency.QuadPart);
}

}  // namespace

TimePoint from_counter_ticks(std::int64_t ticks) { return from_counter_seconds(counter_seconds(ticks)); }

// The time is worked out from its age, because MinGW's steady clock need not share the counter's origin.
TimePoint from_counter_seconds(double seconds) {
  LARGE_INTEGER now{};
  QueryPerformanceCounter(&now);
  return Clock::now() - from_seconds(std::max(0.0, counter_seconds(now.QuadPart) - seconds));
}

}  // namespace framewire::win32
