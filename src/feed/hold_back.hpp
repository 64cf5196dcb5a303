#pragma once

#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <utility>
#include <vector>

#include "feed/demand.hpp"
#include "feed/looks.hpp"
#include "feed/subscription.hpp"

namespace framewire {

// Lets a producer sleep while no consumer will be ready for its next picture, and knows whether the newest
// picture may have gone out of date meanwhile. The lock of its PictureHub guards it.
class HoldBack {
 public:
  struct Timing {
    Duration lead;       // how long the producer takes to make a picture
    Duration period;     // between two pictures at the feed's full rate
    TimePoint deadline;  // the producer looks at the screen by then, whatever the consumers do
  };

  // The PictureHub changes all three while the producer sleeps.
  HoldBack(const std::vector<Subscription*>& subscriptions, const NeedCounts& needs, const Looks& looks)
      : subscriptions_(subscriptions), needs_(needs), looks_(looks) {}

  // Returns false, and leaves the newest picture fresh, if a sleep would spare no picture. A look that is
  // wanted ends the sleep, even before it has begun.
  bool sleep(const Timing& timing, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);
  // Makes a sleeping producer work out anew when to wake. Call it when a forecast or a need has changed.
  void reconsider() {
    if (is_sleeping_) changed_.notify_all();
  }

  Duration time_slept() const { return time_slept_; }
  bool is_newest_fresh() const { return newest_expires_at_ == kNever || Clock::now() < newest_expires_at_; }
  // The producer has looked at the screen. Returns whether it had slept since its look before.
  bool refresh_newest() { return std::exchange(newest_expires_at_, kNever) != kNever; }

 private:
  void wait_for_slow_consumers(const Timing& timing, std::unique_lock<std::mutex>& lock,
                               const std::stop_token& stop);
  TimePoint wake_time(const Timing& timing) const;

  const std::vector<Subscription*>& subscriptions_;
  const NeedCounts& needs_;
  const Looks& looks_;
  std::condition_variable_any changed_;
  bool is_sleeping_ = false;
  Duration time_slept_{};
  TimePoint newest_expires_at_ = kNever;
};

}  // namespace framewire
