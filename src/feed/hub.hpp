#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "base/time.hpp"
#include "feed/demand_forecast.hpp"
#include "change/changes.hpp"
#include "framewire/feed.hpp"
#include "image/image.hpp"

namespace framewire {

// A frame, whose pixels all consumers share. They never change.
struct Picture {
  ImageView pixels;
  std::shared_ptr<const void> lease;  // keeps the pixels alive and untouched
  Cursor cursor;
  TimePoint time;
  // The hub fills in these two.
  std::uint64_t sequence = 0;  // counts from 1 for each feed
  Duration interval{};         // since the picture before, less the time for which the producer held back
};

// The newest picture, with all that changed since the one that this consumer took before.
struct Delivery {
  Picture picture;
  Changes changes;
  std::uint64_t skipped = 0;
};

class Mailbox;

// Where a feed's one producer meets its consumers. Thread-safe.
class Hub {
 public:
  struct Demand {
    bool frames = false;
    bool moves = false;
  };

  // `changes` lead from the picture published before; after a change of size they are ignored.
  void publish(Picture picture, const Changes& changes);
  // If nobody is watching, drops the newest picture, which is about to go out of date, and returns true.
  bool rest_if_unwatched();
  // kEnded is final.
  void set_status(Status status);
  void set_fps(double fps);
  void add_stats(const FeedStats& more);

  Demand demand() const;
  void wait_for_demand(const std::stop_token& stop);
  // For a producer that takes `lead` to make a picture: sleeps while no consumer will be ready for one by
  // then, but not past `deadline`. If it slept it returns true, and the newest picture may be out of date.
  // Waiting consumers do not get that one until publish() or confirm_newest() is called.
  bool hold_back(Duration lead, TimePoint deadline, const std::stop_token& stop);
  // The producer has looked, and has nothing newer.
  void confirm_newest();

  Status status() const;
  Status::State state() const;
  FeedStats stats() const;
  // The most frames a second that the producer means to make.
  double fps() const;

 private:
  friend class Mailbox;

  TimePoint next_ready_at(TimePoint now) const;
  Duration period() const { return from_seconds(1 / fps_); }

  mutable std::mutex mutex_;
  std::condition_variable_any demanded_;
  std::vector<Mailbox*> mailboxes_;
  std::optional<Picture> newest_;
  TimePoint newest_expires_at_ = kNever;
  Duration held_back_{};  // since the newest picture
  bool holding_back_ = false;
  Status status_;
  FeedStats stats_;
  double fps_ = 60;
};

std::shared_ptr<Hub> hub_of(const Feed& feed);

// One consumer's subscription. It holds no queue: only the changes that lead to the hub's newest picture.
// The feed makes pictures while the consumer of some mailbox is ready for one, or is about to be.
class Mailbox {
 public:
  struct Options {
    bool moves = false;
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
  // With nothing new it gives the current picture again, so that nobody need hold on to one.
  std::optional<Delivery> take_current();

  void set_moves(bool wanted);

 private:
  friend class Hub;

  void add(const Changes& changes, bool whole);
  void notify();
  void set_ready_at_locked(TimePoint time);
  bool has_picture_locked() const;
  std::optional<Delivery> take_locked();

  std::shared_ptr<Hub> hub_;
  Options options_;
  std::condition_variable_any ready_;
  DemandForecast forecast_{Clock::now()};
  Changes changes_;
  std::uint64_t untaken_ = 0;
  bool whole_ = true;
  bool status_changed_ = false;
};

}  // namespace framewire
