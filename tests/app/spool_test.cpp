#include "app/console/spool.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <string>

#include "support/environment.hpp"

namespace framewire::cli {
namespace {

// Stands for a stream that nobody reads until `reader` is set.
class SpoolTest : public testing::Test {
 protected:
  void block(Spool& spool) {
    const auto stuck = std::make_shared<std::promise<void>>();
    spool.start();
    spool.post(
        [stuck, read = reader.get_future().share()] {
          stuck->set_value();
          read.wait();
        },
        1);
    stuck->get_future().wait();
  }

  std::promise<void> reader;
};

TEST_F(SpoolTest, KeepsTheOrderAndCountsWhatItDropsInItsPlace) {
  std::string seen;
  Spool spool([&](std::size_t count) { seen += '(' + std::to_string(count) + ')'; });
  const auto post = [&](std::string_view letters, std::size_t limit) {
    for (const char letter : letters) spool.post([&, letter] { seen += letter; }, limit);
  };
  post("a", 1);
  block(spool);
  post("bcdefgh", 3);
  post("XYZ", 5);
  EXPECT_FALSE(spool.flush());
  reader.set_value();
  ASSERT_TRUE(test::wait_until([&] { return spool.flush(); }));
  post("i", 3);
  ASSERT_TRUE(test::wait_until([&] { return spool.flush(); }));
  EXPECT_EQ(seen, "abcd(4)XY(1)i");
}

TEST_F(SpoolTest, AStuckJobDoesNotHoldUpTheEnd) {
  const auto ran = std::make_shared<std::atomic<bool>>(false);
  {
    Spool spool([](std::size_t) {});
    block(spool);
    spool.post([ran] { *ran = true; }, 1);
  }
  reader.set_value();
  EXPECT_TRUE(test::wait_until([&] { return ran.use_count() == 1; }));
  EXPECT_FALSE(*ran);
}

}  // namespace
}  // namespace framewire::cli
