#pragma once

#include <functional>

#include "feed/interest.hpp"

namespace framewire {

// One consumer's way to a feed's pictures. It holds no queue: only the changes that lead to the newest
// picture. The feed makes pictures while the consumer of some mailbox is ready for one, or is about to be.
// Use each mailbox from one thread at a time.
class Mailbox {
 public:
  struct Options {
    bool moves = false;
    // Told of a first untaken picture, a new status or a new relay chain. It runs under a lock of the hub's,
    // so it may only wake.
    std::function<void()> on_ready;
  };

  explicit Mailbox(const std::shared_ptr<Hub>& hub) : Mailbox(hub, Options{}) {}
  Mailbox(const std::shared_ptr<Hub>& hub, Options options);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  // The first delivery, and the first at a new size, is dirty all over. A consumer that polls with this can
  // come at any moment, so it keeps the feed at its full rate.
  std::optional<Delivery> take() { return pictures_.take(subscription_); }
  // Sleeps for a delivery. Gives nothing at the deadline, on a stop, when the status changes, or once the
  // feed has ended.
  std::optional<Delivery> take(TimePoint deadline, const std::stop_token& stop = {}) {
    return pictures_.take(subscription_, deadline, stop);
  }

  // For a consumer that sleeps elsewhere: it will be ready from `time` on, or kNever if it cannot tell.
  void set_ready_at(TimePoint time) { pictures_.set_ready_at(subscription_, time); }
  bool has_picture() const { return pictures_.has_picture(subscription_); }
  // With nothing new it gives the current picture again, so that nobody need hold on to one. While that
  // picture may be out of date it gives nothing, and has_picture() turns true once the producer has looked.
  std::optional<Delivery> take_current() { return pictures_.take_current(subscription_); }
  // These two count the newest picture even if it may be out of date, as suits a consumer whose look is done.
  bool has_untaken_changes() const { return pictures_.has_untaken_changes(subscription_); }
  std::optional<Delivery> take_newest() { return pictures_.take_newest(subscription_); }

  // A mailbox begins with Need::kPictures. Lower that only for a long rest, and not while the consumer is
  // merely busy: a receiver then drops its picture, and must fetch a whole one afterwards.
  void set_need(Need need) { interest_.set_need(need); }
  void set_moves(bool wanted) { pictures_.set_moves(subscription_, wanted); }
  // A consumer that draws the cursor itself gets pictures without the cursor, where the producer can tell the
  // two apart. A change of the cursor alone then calls `on_ready`, but brings no picture.
  void set_draws_cursor(bool draws) { pictures_.set_draws_cursor(subscription_, draws); }
  // The consumer has lost what it took, so the next delivery is dirty all over.
  void start_over() { pictures_.start_over(subscription_); }
  void request_analysis(AnalysisRequest request) {
    pictures_.request_analysis(subscription_, std::move(request));
  }

 private:
  Interest interest_;  // also keeps the hub alive
  PictureHub& pictures_;
  Subscription subscription_;
};

}  // namespace framewire
