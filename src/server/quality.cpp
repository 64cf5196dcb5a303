#include "server/quality.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framewire/server.hpp"
#include "motion/step.hpp"

namespace framewire {
namespace {

// Few steps, so that viewers on similar links pick the same one and share the encoding.
constexpr std::array kLadder{8, 10, 12, 16, 20, 24, 32, 40, 48, 64, 96};
// Quality falls this far to keep the full frame rate, and further only to keep 60 frames a second.
constexpr double kFairStep = 32;
constexpr double kFairIntervalSeconds = 1.0 / 60;
constexpr double kLongestIntervalSeconds = 1.0 / 30;
constexpr double kLinkShare = 0.85;

double fixed_step(int setting) {
  if (setting == ServerOptions::kExactQuality) return 0;
  const double range = static_cast<double>(kCoarsestStep) / kFinestStep;
  return kFinestStep * std::pow(range, (100 - setting) / 99.0);
}

}  // namespace

Quality::Quality(int setting)
    : automatic_(setting == ServerOptions::kAutoQuality),
      step_(automatic_ ? kFinestStep : fixed_step(setting)) {}

int Quality::step() const {
  if (!automatic_) return static_cast<int>(std::lround(step_));
  return *std::ranges::min_element(kLadder, {}, [this](int rung) { return std::abs(rung - step_); });
}

bool Quality::accepts(int other_step) const {
  if (!automatic_) return other_step == step();
  const auto other = std::ranges::find(kLadder, other_step);
  return other != kLadder.end() && std::abs(other - std::ranges::find(kLadder, step())) <= 1;
}

void Quality::adapt(std::size_t bytes, Duration frame_interval, double bytes_per_second) {
  if (!automatic_) return;
  const double seconds = std::clamp(to_seconds(frame_interval), 0.001, kLongestIntervalSeconds);
  interval_seconds_ =
      interval_seconds_ == 0 ? seconds : interval_seconds_ + (seconds - interval_seconds_) / 4;

  // Bytes fall about with the step to the power 0.6, so scaling it by the excess settles in a few frames.
  const auto step_for = [&](double interval_seconds) {
    const double excess = static_cast<double>(bytes) / (kLinkShare * bytes_per_second * interval_seconds);
    return step_ * std::clamp(excess, 0.8, 2.0);
  };
  const double wanted = std::max(std::min(step_for(interval_seconds_), kFairStep),
                                 step_for(std::max(interval_seconds_, kFairIntervalSeconds)));
  step_ = std::clamp<double>(wanted, kLadder.front(), kLadder.back());
}

}  // namespace framewire
