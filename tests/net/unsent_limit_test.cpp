#include "net/unsent_limit.hpp"

#include <gmock/gmock.h>

namespace framewire::net {
namespace {

class LimitRecorder final : public Connection {
 public:
  std::size_t read_some(std::span<std::uint8_t> /*buffer*/, TimePoint /*deadline*/) override { return 0; }
  void write(ByteSpan /*data*/) override {}
  void limit_unsent_bytes(std::size_t bytes) override { limits.push_back(bytes); }
  void wake() override {}
  void close() override {}
  std::string peer() const override { return "recorder:1"; }

  std::vector<std::size_t> limits;
};

std::vector<std::size_t> limits_for(const std::vector<double>& megabytes_per_second) {
  LimitRecorder connection;
  UnsentLimit limit(connection);
  for (const double rate : megabytes_per_second) limit.follow(rate * 1e6);
  return connection.limits;
}

TEST(UnsentLimit, ChangesOnlyWhenItIsWrongByAFactorOfTwo) {
  EXPECT_THAT(limits_for({4, 2.2, 8, 4, 1.9, 3.9, 17}), testing::ElementsAre(64 << 10, 32 << 10, 256 << 10));
}

TEST(UnsentLimit, IsNeverBelow16KiB) {
  EXPECT_THAT(limits_for({0, 0.4, 0.01, 1}), testing::ElementsAre(16 << 10));
}

TEST(UnsentLimit, HoldsAMegabyteAtAGigabitWhateverTheRateWasBefore) {
  for (int before = 1; before < 105; ++before)
    EXPECT_GE(limits_for({static_cast<double>(before), 105}).back(), 1U << 20) << before;
}

}  // namespace
}  // namespace framewire::net
