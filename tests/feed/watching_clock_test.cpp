#include "feed/watching_clock.hpp"

#include <gtest/gtest.h>

namespace framewire::test {
namespace {

// How far apart two pictures count.
Duration counted_gap(Duration gap, Duration held_back) {
  constexpr TimePoint kStart = TimePoint{} + 1h;
  WatchingClock clock;
  const TimePoint first = clock.time_of(kStart, 1s);
  return clock.time_of(kStart + gap, 1s + held_back) - first;
}

TEST(WatchingClock, PicturesThatOnlyASlowLinkKeepsApartAreInQuickSuccession) {
  for (const Duration gap : {160ms, 400ms, 5000ms})
    EXPECT_LT(counted_gap(gap, gap - 10ms), BusyTiles::kCalmTime);
}

TEST(WatchingClock, ShortGapsAndWatchedTimeCountInFull) {
  EXPECT_EQ(counted_gap(16ms, 10ms), 16ms);
  EXPECT_EQ(counted_gap(400ms, 0ms), 400ms);
  EXPECT_EQ(counted_gap(1000ms, 300ms), 700ms);
}

}  // namespace
}  // namespace framewire::test
