#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "feed/demand.hpp"
#include "feed/hold_back.hpp"
#include "feed/subscription.hpp"

namespace framewire {

// Where a feed's pictures meet their consumers. It holds the newest picture, what each consumer has missed,
// and what the consumers need. Thread-safe. Nothing that reads or writes pixels runs under its lock.
class PictureHub {
 public:
  // One moment of the screen.
  struct Versions {
    Picture picture;
    std::optional<Picture> painted{};  // a copy with the cursor, if `picture` lacks that

    const Picture& of(bool draws_cursor) const { return painted && !draws_cursor ? *painted : picture; }
  };

  // For the producer, which calls these through Hub. They are explained there.
  void publish(Versions versions, const Changes& changes, const Changes& painted_changes);
  void set_fps(double fps);
  Demand demand() const;
  AnalysisRequest analysis_request() const;
  void set_on_demand(std::function<void()> wake);
  bool wait_for_demand(const std::stop_token& stop, TimePoint deadline);
  bool hold_back(Duration lead, TimePoint deadline, const std::stop_token& stop);
  // How long hold_back() has slept in all.
  Duration time_held_back() const;
  void confirm_newest();
  // Drops the newest picture and returns true, unless some consumer has that need or a greater one.
  bool rest_unless_needed(Need need);

  // A producer that calls expect_looks() must do the looks that consumers ask for. Each request calls the
  // producer's `on_demand`, and ends its hold_back().
  void expect_looks();
  // Nothing if all looks are done.
  std::optional<LookNumbers> wanted_looks() const;
  // Returns whether a look is wanted at once, and sleeps no longer than until then.
  bool wait_for_look_at_once(TimePoint deadline, const std::stop_token& stop);
  // Calls each consumer's `on_ready`.
  void finish_looks(LookNumbers done);

  Look ask_for_look(LookKind kind, LookPace pace);
  bool is_done(Look look) const;
  // Returns false at the deadline, on a stop, and once the feed has ended.
  bool wait_for(Look look, TimePoint deadline, const std::stop_token& stop);

  // While withholding, the hub keeps each new picture to itself. The last of them is published at the end.
  void set_withholding(bool withholds);

  // Ends each consumer's wait for a picture. Once the feed has ended, no consumer waits again.
  void announce_status(bool has_ended);
  // Calls each consumer's `on_ready`.
  void wake_consumers();

  double fps() const;
  std::uint64_t published_count() const;
  // Nothing before the first picture, and after a rest. It may be out of date while the producer holds back.
  std::optional<Picture> newest() const;
  // The cursor of that picture.
  Cursor cursor() const;
  // Of the picture that was published last. It outlasts a rest.
  Size last_size() const;
  // Gives a sequence number and a period to a picture that is delivered without being published.
  void stamp(Picture& picture);

  // For Interest.
  void add_need(Need need);
  void remove_need(Need need);

  // For Mailbox. They are explained there.
  void subscribe(Subscription& subscription);
  void unsubscribe(Subscription& subscription);
  std::optional<Delivery> take(Subscription& subscription);
  std::optional<Delivery> take(Subscription& subscription, TimePoint deadline, const std::stop_token& stop);
  std::optional<Delivery> take_current(Subscription& subscription);
  bool has_picture(const Subscription& subscription) const;
  bool has_untaken_changes(const Subscription& subscription) const;
  std::optional<Delivery> take_newest(Subscription& subscription);
  void set_ready_at(Subscription& subscription, TimePoint time);
  void set_moves(Subscription& subscription, bool wanted);
  void set_draws_cursor(Subscription& subscription, bool draws);
  void start_over(Subscription& subscription);
  void request_analysis(Subscription& subscription, AnalysisRequest request);

 private:
  Duration period() const { return from_seconds(1 / fps_); }
  [[nodiscard]] std::optional<Versions> publish_locked(Versions versions, const Changes& changes,
                                                       const Changes& painted_changes);
  void announce_demand_locked();
  bool has_picture_locked(const Subscription& subscription) const;
  void set_ready_at_locked(Subscription& subscription, TimePoint time);
  std::optional<Delivery> deliver_locked(Subscription& subscription);

  mutable std::mutex mutex_;
  std::optional<Versions> newest_;
  bool is_withholding_ = false;
  std::optional<Versions> withheld_;
  Size last_size_;
  std::uint64_t last_sequence_ = 0;
  std::uint64_t published_count_ = 0;
  std::uint64_t change_count_ = 0;
  double fps_ = 60;
  bool has_ended_ = false;

  std::vector<Subscription*> subscriptions_;
  NeedCounts needs_;
  std::condition_variable_any demand_changed_;
  std::function<void()> on_demand_;
  Looks looks_;
  std::condition_variable_any look_done_;
  HoldBack hold_back_{subscriptions_, needs_, looks_};
};

}  // namespace framewire
