#include "os/timer.hpp"

#include <condition_variable>
#include <mutex>

namespace framewire {
namespace {

// Linux's ordinary timed waits are precise to about 50 microseconds.
class FutexAlarm : public Timer {
 public:
  void sleep_until(TimePoint deadline, const std::stop_token& stop) override {
    if (deadline <= now()) return;
    std::unique_lock lock(mutex_);
    stopped_.wait_until(lock, stop, deadline, [] { return false; });
  }

 private:
  std::mutex mutex_;
  std::condition_variable_any stopped_;
};

}  // namespace

std::unique_ptr<Timer> make_precise_alarm() { return std::make_unique<FutexAlarm>(); }

}  // namespace framewire
