#include "server/throttle.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace framewire::test {
namespace {

using namespace std::string_literals;

TEST(Throttle, DoublesUpToAMinuteForThatAddressAlone) {
  Throttle throttle;
  TimePoint now{};
  for (const int seconds : {0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 60, 60}) {
    throttle.failed("a", now);
    EXPECT_EQ(throttle.wait_left("a", now), seconds * 1s);
    EXPECT_EQ(throttle.wait_left("b", now), 0s);
    now += seconds * 1s;
    EXPECT_EQ(throttle.wait_left("a", now), 0s);
  }
  now += Throttle::kMemory;
  EXPECT_EQ(throttle.wait_left("a", now), 0s);
  throttle.failed("a", now);
  EXPECT_EQ(throttle.wait_left("a", now), 0s);
}

TEST(Throttle, ChangingAddressBuysABoundedNumberOfGuesses) {
  Throttle throttle;
  std::size_t guesses = 0;
  for (int host = 0; host < 2000; ++host) {
    if (throttle.wait_left(std::to_string(host), {}) > 0s) continue;
    throttle.failed(std::to_string(host), {});
    ++guesses;
  }
  EXPECT_EQ(guesses, Throttle::kMaxAddresses + Throttle::kFreeFailures + 1);
}

void flood(Throttle& throttle, const std::string& prefix) {
  for (int host = 0; host < 300; ++host) throttle.failed(prefix + std::to_string(host), {});
}

TEST(Throttle, AFloodOfAddressesSparesTheOtherFamily) {
  for (const auto& [flooded, other] : {std::pair("[fe80::"s, "10.0."s), std::pair("10.0."s, "[fe80::"s)}) {
    Throttle throttle;
    flood(throttle, flooded);
    EXPECT_GT(throttle.wait_left(flooded + "new", {}), 0s);
    EXPECT_EQ(throttle.wait_left(other + "new", {}), 0s);
  }
}

TEST(Throttle, ThisMachineAndTheLatestToLogInAnswerOnlyForThemselves) {
  Throttle throttle;
  std::vector<std::string> spared = {"127.0.0.1", "[::1]"};
  throttle.succeeded("long ago");
  for (std::size_t i = 0; i < Throttle::kMaxKnown; ++i) {
    spared.push_back((i % 2 == 0 ? "192.0.2." : "[2001:db8::") + std::to_string(i));
    throttle.succeeded(spared.back());
    throttle.succeeded(spared.back());
  }
  flood(throttle, "10.0.");
  flood(throttle, "[fe80::");
  for (const std::string& host : spared) {
    for (int i = 0; i <= Throttle::kFreeFailures; ++i) {
      EXPECT_EQ(throttle.wait_left(host, {}), 0s) << host;
      throttle.failed(host, {});
    }
    EXPECT_EQ(throttle.wait_left(host, {}), 1s) << host;
  }
  EXPECT_GT(throttle.wait_left("long ago", {}), 0s);
  EXPECT_GT(throttle.wait_left("127.0.0.2", {}), 0s);
}

}  // namespace
}  // namespace framewire::test
