// A lock and the user's stop both close the portal's session. Only the first may be followed by another.
#include <gmock/gmock.h>

#include "platform/linux/portal/backend.hpp"
#include "platform/linux/portal/pipewire_screen.hpp"
#include "platform/linux/portal/portal_desktop.hpp"
#include "platform/linux/portal/tokens.hpp"
#include "support/images.hpp"

namespace framewire::test {
namespace {

class PortalEnding : public testing::TestWithParam<bool> {
 protected:
  PortalEnding() {
    user_.node = screen_.node();
    screen_.show(solid_image(kSize, 0x336699).view(), rect_of(kSize));
  }

  // Opens and reopens the source as the Supervisor does. Returns the code of a pause or an end, or kNone.
  ErrorCode outcome(const std::function<bool()>& is_done = [] { return true; }) {
    ErrorCode code = ErrorCode::kOther;
    wait_until([&] {
      try {
        if (!source_) source_ = backend_->open(request_);
        if (!source_->next(Clock::now() + 20ms) || !is_done()) return false;
        code = ErrorCode::kNone;
      } catch (const SourceFailure& failure) {
        source_.reset();
        if (failure.kind() == SourceFailure::Kind::kLost) return false;
        code = failure.code();
      }
      return true;
    });
    return code;
  }
  ErrorCode outcome_of_next_start() {
    return outcome([this, starts = user_.starts.load()] { return user_.starts > starts; });
  }

  // The parameter says whether somebody goes on watching.
  void share() {
    ASSERT_EQ(outcome(), ErrorCode::kNone);
    if (!GetParam()) source_->suspend();
  }
  void close_session() {
    user_.stop_sharing = true;
    wait_until([&] { return !user_.stop_sharing; });
  }
  void set_locked(bool is_locked) { lock_->report("test", is_locked); }
  bool token_goes() const {
    return wait_until([&] { return portal::load_token(request_.options).empty(); });
  }

  static constexpr Size kSize{64, 64};
  PortalDesktop desktop_;
  TestPortal& user_ = desktop_.portal();
  PipeWireScreen screen_{kSize, {}};
  std::shared_ptr<ScreenLock> lock_ = std::make_shared<ScreenLock>();
  SourceRequest request_{.screen_lock = lock_};
  std::unique_ptr<Backend> backend_ = make_portal_backend();
  std::unique_ptr<Source> source_;
};

INSTANTIATE_TEST_SUITE_P(While, PortalEnding, testing::Bool(),
                         [](const auto& each) { return each.param ? "watched" : "unwatched"; });

// More locks than there may be starts without a token. A window has none, so the user is asked for it again.
TEST_P(PortalEnding, EachLockIsAPause) {
  constexpr int kLocks = 4;
  for (const char* window : {"", "slides"}) {
    source_.reset();
    backend_ = make_portal_backend();
    request_.options = {.window = window, .show_lock_screen = true};
    user_.dialogs = 0;
    for (int round = 0; round < kLocks; ++round) {
      share();
      const int starts = user_.starts;
      set_locked(true);
      close_session();
      EXPECT_EQ(outcome_of_next_start(), ErrorCode::kScreenLocked);
      EXPECT_EQ(user_.starts, starts) << "a start would use the token up";
      set_locked(false);
    }
    EXPECT_EQ(outcome(), ErrorCode::kNone);
    EXPECT_EQ(user_.dialogs, *window ? kLocks + 1 : 1);
  }
}

TEST_P(PortalEnding, ALockThatIsToldOfAfterTheEndStillCounts) {
  share();
  close_session();
  source_->next(Clock::now() + 100ms);
  set_locked(true);
  EXPECT_EQ(outcome_of_next_start(), ErrorCode::kScreenLocked);
  set_locked(false);
  EXPECT_EQ(outcome_of_next_start(), ErrorCode::kNone);
  EXPECT_EQ(user_.dialogs, 1);
}

TEST_P(PortalEnding, AStopStaysAStopBetweenLocks) {
  share();
  set_locked(true);
  set_locked(false);
  close_session();
  ASSERT_TRUE(token_goes());
  set_locked(true);
  set_locked(false);
  for (int tries = 0; tries < 2; ++tries) EXPECT_EQ(outcome_of_next_start(), ErrorCode::kShareEnded);
  EXPECT_EQ(user_.starts, 1);

  backend_ = make_portal_backend();
  EXPECT_EQ(outcome(), ErrorCode::kNone);
  EXPECT_EQ(user_.dialogs, 2) << "the next run asks";
}

using PortalOnKde = PortalEnding;
INSTANTIATE_TEST_SUITE_P(While, PortalOnKde, testing::Values(true));

TEST_P(PortalOnKde, TheLockScreenCanBeSharedAndAnEndIsAlwaysAStop) {
  user_.become_kde();
  set_locked(true);
  EXPECT_EQ(outcome(), ErrorCode::kScreenLocked);
  request_.options.show_lock_screen = true;
  share();
  close_session();
  EXPECT_EQ(outcome_of_next_start(), ErrorCode::kShareEnded);
  EXPECT_TRUE(token_goes());
}

}  // namespace
}  // namespace framewire::test
