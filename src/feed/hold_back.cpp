#include "feed/hold_back.hpp"

#include <algorithm>

namespace framewire {

bool HoldBack::sleep(const Timing& timing, std::unique_lock<std::mutex>& lock, const std::stop_token& stop) {
  wait_for_slow_consumers(timing, lock, stop);
  const TimePoint start = Clock::now();
  // Within half a period the screen is unlikely to show another picture.
  const TimePoint next_change = start + timing.period / 2;
  if (wake_time(timing) < next_change) return looks_.is_any_wanted();

  newest_expires_at_ = std::min(newest_expires_at_, next_change);
  is_sleeping_ = true;
  for (TimePoint until = wake_time(timing); Clock::now() < until && !stop.stop_requested();
       until = wake_time(timing)) {
    changed_.wait_until(lock, stop, until, [&] { return wake_time(timing) < until; });
  }
  is_sleeping_ = false;
  time_slept_ += Clock::now() - start;
  return true;
}

// A picture that is begun just before a slow consumer takes the newest comes too late for that turn, and is
// out of date by the consumer's next. So the producer waits while only such consumers are due.
void HoldBack::wait_for_slow_consumers(const Timing& timing, std::unique_lock<std::mutex>& lock,
                                       const std::stop_token& stop) {
  const TimePoint start = Clock::now();
  const auto is_due = [&](const Subscription* each) {
    return each->forecast.ready_at(start, timing.period) <= start + timing.lead;
  };
  const auto needs_new_picture = [&](const Subscription* each) {
    // A consumer that keeps up is away for one period, give or take its jitter.
    const bool is_slow = each->forecast.absence() > timing.period * 3 / 2;
    const bool will_take_newest = is_slow && each->lacks_newest() && is_newest_fresh();
    return is_due(each) && !will_take_newest;
  };
  is_sleeping_ = true;
  changed_.wait_until(lock, stop, start + timing.lead + timing.period, [&] {
    return looks_.is_any_wanted() || std::ranges::none_of(subscriptions_, is_due) ||
           std::ranges::any_of(subscriptions_, needs_new_picture);
  });
  is_sleeping_ = false;
}

// When the producer must begin a picture, so as to have it for the first consumer that will be ready.
TimePoint HoldBack::wake_time(const Timing& timing) const {
  const TimePoint now = Clock::now();
  // A producer that nobody needs is about to rest, and must not sleep through the time for that.
  TimePoint ready_at = needs_.has_any() && !looks_.is_any_wanted() ? kNever : now;
  for (const Subscription* each : subscriptions_)
    ready_at = std::min(ready_at, each->forecast.ready_at(now, timing.period));
  return ready_at == kNever ? timing.deadline : std::min(ready_at - timing.lead, timing.deadline);
}

}  // namespace framewire
