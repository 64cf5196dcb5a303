#include "app/commands/readout.hpp"

#include <gtest/gtest.h>

namespace framewire::app {
namespace {

class ReadoutTest : public testing::Test {
 protected:
  // Shows frames of 50 kB at 50 Hz, each 12 ms late.
  void play(Duration time, bool is_timed = true) {
    for (const TimePoint end = now + time; now < end;) {
      now += 20ms;
      ++stats.frames;
      stats.received_bytes += 50'000;
      stats.timed_frames += is_timed ? 1 : 0;
      stats.delay += is_timed ? 12ms : 0ms;
      readout.update(stats, now);
    }
  }

  FeedStats stats;
  TimePoint now = TimePoint{} + 1h;
  Readout readout{stats, now};
};

TEST_F(ReadoutTest, ShowsTheFiguresOfTheLastSecondAndASlowLink) {
  now += 1min;
  play(1100ms);
  EXPECT_EQ(readout.text(), "50 fps, 12 ms, 20.0 Mbit/s");
  stats.link.holds_quality_down = true;
  play(1s);
  EXPECT_EQ(readout.text(), "50 fps, 12 ms, 20.0 Mbit/s, quality lowered for a slow link");
}

TEST_F(ReadoutTest, ShowsNoDelayForAServerThatTellsNoTimes) {
  play(1100ms, /*is_timed=*/false);
  EXPECT_EQ(readout.text(), "50 fps, 20.0 Mbit/s");
}

TEST_F(ReadoutTest, OfAStillScreenIsEmptyAndNeedsNoWaking) {
  play(1100ms);
  for (int second = 0; second < 2; ++second) {
    ASSERT_NE(readout.due(), kNever);
    readout.update(stats, readout.due());
  }
  EXPECT_EQ(readout.text(), "");
  EXPECT_EQ(readout.due(), kNever);
}

}  // namespace
}  // namespace framewire::app
