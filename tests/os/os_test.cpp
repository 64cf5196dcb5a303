#include <gtest/gtest.h>

#include <future>
#include <thread>

#include "base/bytes.hpp"
#include "base/time.hpp"
#include "framewire/error.hpp"
#include "os/workers.hpp"

namespace framewire {
namespace {

TEST(Workers, RunEachTaskOnceForCallersOnSeveralThreads) {
  Workers workers(3);
  const auto call = [&] {
    for (int round = 0; round < 200; ++round) {
      std::vector<int> runs(17);
      std::vector<int> scratch(workers.lanes());
      workers.for_each(runs.size(), [&](std::size_t index, std::size_t lane) {
        ++runs[index];
        ++scratch.at(lane);
      });
      ASSERT_EQ(runs, std::vector<int>(17, 1));
    }
  };
  const std::jthread other(call);
  call();
}

TEST(Workers, PassOnAFailure) {
  Workers workers(2);
  const auto fail_late = [](std::size_t index, std::size_t) {
    if (index == 40) throw ProtocolError("bad piece");
  };
  EXPECT_THROW(workers.for_each(50, fail_late), ProtocolError);
}

// Every thread of ours ends this way. See _GLIBCXX_USE_POSIX_SEMAPHORE in cmake/Targets.cmake.
TEST(Toolchain, AStopCallbackCanBeDestroyedWhileItRuns) {
  for (int round = 0; round < 50; ++round) {
    std::promise<void> registered;
    std::promise<void> called;
    bool returned = false;
    const std::jthread thread([&](const std::stop_token& stop) {
      {
        const std::stop_callback callback(stop, [&] {
          called.set_value();
          std::this_thread::sleep_for(std::chrono::milliseconds(round % 3));
          returned = true;
        });
        const std::future<void> call = called.get_future();
        registered.set_value();
        call.wait();
      }
      EXPECT_TRUE(returned);
    });
    registered.get_future().wait();
  }
}

}  // namespace
}  // namespace framewire
