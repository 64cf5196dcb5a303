#pragma once

#include <functional>

#include "feed/demand_forecast.hpp"
#include "feed/hub.hpp"

namespace framewire {

// The newest picture, with all that changed since the one that this consumer took before.
struct Delivery {
  Picture picture;
  Changes changes;
  std::uint64_t skipped = 0;
};

// One consumer's subscription. It holds no queue: only the changes that lead to the hub's newest picture.
// The feed makes pictures while the consumer of some mailbox is ready for one, or is about to be.
class Mailbox {
 public:
  struct Options {
    bool moves = false;
    // For an audience that sees nothing but pictures. While the feed is paused or has ended, they bear a
    // notice that says so: one comes when that begins, and the live picture again when it is over.
    bool notices = false;
    // Of a notice, if the feed has never had a picture. With no size, none is delivered then.
    Size size_without_picture;
    // Told of a first untaken picture or a new status. It runs under the hub's lock, so it may only wake.
    std::function<void()> on_ready;
  };

  explicit Mailbox(std::shared_ptr<Hub> hub) : Mailbox(std::move(hub), Options{}) {}
  Mailbox(std::shared_ptr<Hub> hub, Options options);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  // The first delivery, and the first at a new size, is dirty all over. A consumer that polls with this can
  // come at any moment, so it keeps the feed at its full rate.
  std::optional<Delivery> take();
  // Sleeps for a delivery. Gives nothing at the deadline, on a stop, when the status changes, or if it ended.
  std::optional<Delivery> take(TimePoint deadline, const std::stop_token& stop = {});

  // For a consumer that sleeps elsewhere: it will be ready from `time` on, or kNever if it cannot tell.
  void set_ready_at(TimePoint time);
  bool has_picture() const;
  // With nothing new it gives the current picture again, so that nobody need hold on to one. While that may
  // be out of date it gives nothing, and has_picture() turns true once the producer has looked.
  std::optional<Delivery> take_current();

  void set_moves(bool wanted);
  void set_notices(bool wanted);
  // Delivers this notice in place of the feed's picture or notice. Empty for none.
  void set_own_notice(Notice notice);
  // The consumer has lost what it took, so the next delivery is dirty all over.
  void start_over();
  void request_analysis(AnalysisRequest request);

 private:
  friend class Hub;

  void add(const Changes& changes, bool whole) noexcept;
  void start_over_locked();
  const Notice* shown_notice() const;
  void notify();
  void set_ready_at_locked(TimePoint time);
  bool has_picture_locked() const;
  std::optional<Delivery> take_locked();

  std::shared_ptr<Hub> hub_;
  Options options_;
  std::condition_variable_any ready_;
  DemandForecast forecast_{Clock::now()};
  Notice own_notice_;
  AnalysisRequest analysis_request_;
  Changes changes_;
  std::uint64_t untaken_ = 0;
  bool whole_ = true;
  bool awaits_current_ = false;
  bool status_changed_ = false;
};

}  // namespace framewire
