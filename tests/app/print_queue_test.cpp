#include "app/console/print_queue.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <string>

#include "support/environment.hpp"

namespace framewire::app {
namespace {

constexpr Duration kShortTimeout = 20ms;

// Stands for a stream that nobody reads until `reader` is set.
class PrintQueueTest : public testing::Test {
 protected:
  void block(PrintQueue& print_queue) {
    const auto stuck = std::make_shared<std::promise<void>>();
    print_queue.start();
    print_queue.post(
        [stuck, read = reader.get_future().share()] {
          stuck->set_value();
          read.wait();
        },
        1);
    stuck->get_future().wait();
  }

  std::promise<void> reader;
};

TEST_F(PrintQueueTest, KeepsTheOrderAndCountsWhatItDropsInItsPlace) {
  std::string seen;
  PrintQueue print_queue([&](std::size_t count) { seen += '(' + std::to_string(count) + ')'; },
                         kShortTimeout);
  const auto post = [&](std::string_view letters, std::size_t limit) {
    for (const char letter : letters) print_queue.post([&, letter] { seen += letter; }, limit);
  };
  post("a", 1);
  block(print_queue);
  post("bcdefgh", 3);
  post("XYZ", 5);
  EXPECT_FALSE(print_queue.flush());
  reader.set_value();
  ASSERT_TRUE(test::wait_until([&] { return print_queue.flush(); }));
  post("i", 3);
  ASSERT_TRUE(test::wait_until([&] { return print_queue.flush(); }));
  EXPECT_EQ(seen, "abcd(4)XY(1)i");
}

TEST_F(PrintQueueTest, AStuckJobDoesNotHoldUpTheEnd) {
  const auto ran = std::make_shared<std::atomic<bool>>(false);
  {
    PrintQueue print_queue([](std::size_t) {}, kShortTimeout);
    block(print_queue);
    print_queue.post([ran] { *ran = true; }, 1);
  }
  reader.set_value();
  EXPECT_TRUE(test::wait_until([&] { return ran.use_count() == 1; }));
  EXPECT_FALSE(*ran);
}

}  // namespace
}  // namespace framewire::app
