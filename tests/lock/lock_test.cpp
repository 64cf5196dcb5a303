// The policy for a locked screen, with no desktop.
#include <gtest/gtest.h>

#include <atomic>

#include "framewire/error.hpp"
#include "lock/lock_watch.hpp"
#include "os/timer.hpp"
#include "support/environment.hpp"

namespace framewire::test {
namespace {

TEST(ScreenLock, LastsWhileAnyDetectorSeesItAndIsRemembered) {
  int changes = 0;
  ScreenLock lock([&] { ++changes; });
  const TimePoint start = TimePoint{} + 1h;
  lock.report("a", true, start + 10s);
  lock.report("b", true, start + 11s);
  lock.report("a", false, start + 12s);
  lock.report("c", false, start + 13s);
  EXPECT_TRUE(lock.is_locked());
  EXPECT_TRUE(lock.was_locked_during(start + 1h, start + 2h));
  lock.report("b", false, start + 20s);

  EXPECT_FALSE(lock.is_locked());
  EXPECT_EQ(changes, 2);
  EXPECT_FALSE(lock.was_locked_during(start, start + 9s));
  EXPECT_TRUE(lock.was_locked_during(start, start + 10s));
  EXPECT_TRUE(lock.was_locked_during(start + 15s, start + 16s));
  EXPECT_FALSE(lock.was_locked_during(start + 21s, start + 1h));
}

// Sees a lock once, and then fails.
class FailingDetector final : public LockDetector {
 public:
  explicit FailingDetector(ErrorCode code) : code_(code) {}

  bool is_locked() override { return true; }
  void wait_for_change() override { throw Error(code_, "scripted failure"); }

 private:
  ErrorCode code_;
};

TEST(LockWatch, WaitsForEachDetectorsFirstLookButNotForEver) {
  ScreenLock lock;
  const auto sees_a_lock = [](const std::stop_token&) {
    return std::make_unique<FailingDetector>(ErrorCode::kDisplaySilent);
  };
  const LockWatch of_one_that_answers({{"answers", sees_a_lock}}, lock, {}, {}, 1h);
  EXPECT_TRUE(lock.is_locked());

  std::atomic<bool> has_answered = false;
  const auto hangs = [&](const std::stop_token& stop) {
    sleep_until(Clock::now() + 1h, stop);
    has_answered = true;
    return nullptr;
  };
  const LockWatch of_one_that_hangs({{"hangs", hangs}}, lock, {}, {}, 10ms);
  EXPECT_FALSE(has_answered);
}

TEST(LockWatch, KeepsTheLockOfADesktopThatIsSilentButNotOfOneThatHasGone) {
  for (const ErrorCode code : {ErrorCode::kDisplaySilent, ErrorCode::kOther}) {
    ScreenLock lock;
    std::atomic<int> made = 0;
    const auto make = [&](const std::stop_token&) {
      return ++made == 1 ? std::make_unique<FailingDetector>(code) : nullptr;
    };
    const LockWatch watch({{"scripted", make}}, lock, {}, {});
    ASSERT_TRUE(wait_until([&] { return made == 2; }));
    EXPECT_EQ(lock.is_locked(), code == ErrorCode::kDisplaySilent);
  }
}

}  // namespace
}  // namespace framewire::test
