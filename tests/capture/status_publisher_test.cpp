#include "capture/status_publisher.hpp"

#include <gtest/gtest.h>

namespace framewire::test {
namespace {

TEST(StatusPublisher, PausesAtTheLockWithoutTheCaptureThreadAndLetsTheEndThrough) {
  Hub hub;
  StatusPublisher publisher(hub, false);
  publisher.set_status({Status::State::kRunning, "x11"});
  publisher.screen_lock()->report("a", true);
  EXPECT_EQ(hub.status().code, ErrorCode::kScreenLocked);
  publisher.set_status({Status::State::kRunning, "x11"});
  EXPECT_EQ(hub.state(), Status::State::kPaused);
  publisher.screen_lock()->report("a", false);
  EXPECT_EQ(hub.state(), Status::State::kRunning);

  publisher.screen_lock()->report("a", true);
  publisher.set_status({Status::State::kEnded, "x11"});
  EXPECT_EQ(hub.state(), Status::State::kEnded);
}

}  // namespace
}  // namespace framewire::test
