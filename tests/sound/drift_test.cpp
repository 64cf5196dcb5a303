// Eight hours on a clock of the test's own. Only lengths are followed here; signal_test.cpp has the samples.
#include <gtest/gtest.h>

#include "sound/drift_control.hpp"
#include "sound/level_control.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

constexpr std::int64_t kPeriodsInEightHours = 8h / kSoundPeriod;

class DriftPpm : public testing::TestWithParam<int> {};

INSTANTIATE_TEST_SUITE_P(FastAndSlow, DriftPpm, testing::Values(-200, 200));

TEST_P(DriftPpm, CapturedSoundKeepsToTheClockAndItsPitch) {
  DriftControl control;
  Random random(1);
  double error_s = 0;
  double worst_error_s = 0;
  double worst_stretch = 0;
  for (std::int64_t period = 0; period < kPeriodsInEightHours; ++period) {
    const double stretch =
        control.stretch_for(from_seconds(error_s) + random.between(-4000, 4000) * 1us, 10ms);
    error_s += 0.01 * (GetParam() * 1e-6 - stretch);
    worst_error_s = std::max(worst_error_s, std::abs(error_s));
    worst_stretch = std::max(worst_stretch, std::abs(stretch));
  }
  EXPECT_LT(worst_error_s, 0.002);
  EXPECT_LT(worst_stretch, 0.001);
}

TEST_P(DriftPpm, APlayerNeitherRunsDryNorFallsBehind) {
  LevelControl control;
  Random random(2);
  double level = 960;
  double lowest = level;
  double highest = level;
  for (std::int64_t period = 0; period < kPeriodsInEightHours; ++period) {
    level += 480 * (GetParam() * 1e-6 + control.stretch());
    const double arrived = random.one_in(20) ? level - 480 : level;
    control.observe(SoundDuration(static_cast<int>(arrived)), kSoundPeriod);
    lowest = std::min(lowest, arrived);
    highest = std::max(highest, level);
  }
  EXPECT_GT(lowest, 240);
  EXPECT_LT(highest, 1200);
}

}  // namespace
}  // namespace framewire::test
