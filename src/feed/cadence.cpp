#include "feed/cadence.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>

#include "framewire/error.hpp"

namespace framewire {

void check_frame_rate(double fps) {
  if (fps >= kLowestFps && fps <= kHighestFps) return;
  throw UsageError(fmt::format("the frame rate must be from {} to {}, not {}", kLowestFps, kHighestFps, fps));
}

FrameRate FrameRate::nearest(double fps) {
  const auto thousandths = static_cast<int>(std::lround(fps * 1000));
  const auto ntsc = static_cast<int>(std::lround(fps * 1.001));
  if (thousandths % 1000 != 0 && std::abs(fps - ntsc / 1.001) < 0.001) return {ntsc * 1000, 1001};
  const int common = std::gcd(thousandths, 1000);
  return {thousandths / common, 1000 / common};
}

TimePoint Cadence::time_of(std::int64_t slot) const {
  // Rounded up, so that this moment lies within the slot.
  return start_ + from_seconds(static_cast<double>(slot) / rate_.fps()) + 1us;
}

std::int64_t Cadence::slot_at(TimePoint time) const {
  return static_cast<std::int64_t>(std::floor(to_seconds(time - start_) * rate_.fps()));
}

}  // namespace framewire
