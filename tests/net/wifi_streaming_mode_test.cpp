#include "net/wifi_streaming_mode.hpp"

#include <gtest/gtest.h>

#include <atomic>

#include "framewire/error.hpp"
#include "os/timer.hpp"
#include "support/environment.hpp"

namespace framewire::net {
namespace {

TEST(WifiStreamingMode, IsHeldForItsLifetime) {
  const auto holders = std::make_shared<std::atomic<int>>(0);
  for (const char* peer : {"192.0.2.1:5900", "[fe80::1%eth0]:5900", "[::12]:1"}) {
    {
      const WifiStreamingMode mode(peer, [holders](const std::stop_token& stop) {
        ++*holders;
        while (sleep_until(Clock::now() + 1h, stop)) {
        }
        --*holders;
      });
      EXPECT_TRUE(test::wait_until([&] { return *holders == 1; })) << peer;
    }
    EXPECT_TRUE(test::wait_until([&] { return *holders == 0; })) << peer;
  }
}

TEST(WifiStreamingMode, IsNotHeldForALoopbackPeer) {
  for (const char* peer : {"127.0.0.1:5900", "127.8.0.2:1", "[::1]:5900"}) {
    const auto is_held = std::make_shared<std::atomic<bool>>(false);
    const WifiStreamingMode mode(peer, [is_held](const std::stop_token& /*stop*/) { *is_held = true; });
    EXPECT_EQ(is_held.use_count(), 1) << "no thread has the function";
    EXPECT_FALSE(*is_held) << peer;
  }
}

TEST(WifiStreamingMode, OutlastsAnOsThatHangsAndThenFails) {
  std::promise<void> go_on;
  const auto has_gone_on = std::make_shared<std::atomic<bool>>(false);
  {
    const WifiStreamingMode mode(
        "192.0.2.1:5900", [has_gone_on, gate = go_on.get_future().share()](const std::stop_token& /*stop*/) {
          gate.wait();
          *has_gone_on = true;
          throw Error("the library is missing");
        });
  }
  go_on.set_value();
  EXPECT_TRUE(test::wait_until([&] { return *has_gone_on && has_gone_on.use_count() == 1; }));
}

}  // namespace
}  // namespace framewire::net
