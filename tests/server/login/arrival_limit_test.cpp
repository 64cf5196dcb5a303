#include "server/arrival_limit.hpp"

#include <gtest/gtest.h>

namespace framewire {
namespace {

int admitted_of(int tries, ArrivalLimit& limit, const std::string& host, TimePoint now) {
  int admitted = 0;
  for (int i = 0; i < tries; ++i) admitted += limit.admit(host, now) ? 1 : 0;
  return admitted;
}

TEST(ArrivalLimit, AFloodFromOneAddressKeepsNoOtherOut) {
  ArrivalLimit limit({});
  const TimePoint start = TimePoint{} + 1h;
  EXPECT_EQ(admitted_of(5000, limit, "flood", start), 200);
  for (int second = 1; second < 20; ++second) {
    EXPECT_EQ(admitted_of(5000, limit, "flood", start + second * 1s), 100);
    EXPECT_TRUE(limit.admit("viewer", start + second * 1s));
  }
}

TEST(ArrivalLimit, AFloodFromManyIsLimitedToo) {
  ArrivalLimit limit({});
  int admitted = 0;
  for (int host = 0; host < 3000; ++host)
    admitted += admitted_of(1, limit, std::to_string(host), TimePoint{} + 1h);
  EXPECT_EQ(admitted, 1000);
}

TEST(ArrivalLimit, ThoseWhoLogInDoNotCount) {
  ArrivalLimit limit({});
  for (int i = 0; i < 3000; ++i) {
    ASSERT_TRUE(limit.admit("proxy", TimePoint{} + 1h));
    limit.forgive("proxy");
  }
}

}  // namespace
}  // namespace framewire
