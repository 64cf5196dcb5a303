#include "capture/repair_schedule.hpp"

#include <gtest/gtest.h>

namespace framewire::test {
namespace {

TEST(RepairSchedule, RepairsOnceInEachDelayWhileDamageComesAndOnceMoreAfterIt) {
  RepairSchedule schedule(100ms);
  std::vector<int> repairs_at_ms;
  for (int time_ms = 0; time_ms < 1000; time_ms += 10) {
    const TimePoint now = TimePoint{} + time_ms * 1ms;
    if (time_ms < 250) schedule.note_trusted_damage(now);
    if (!schedule.is_due(now)) continue;
    repairs_at_ms.push_back(time_ms);
    schedule.note_whole_picture();
  }
  EXPECT_EQ(repairs_at_ms, (std::vector{100, 210, 320}));
  EXPECT_EQ(schedule.due_at(), kNever);
}

}  // namespace
}  // namespace framewire::test
