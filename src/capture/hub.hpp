#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

#include "base/time.hpp"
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
  std::uint64_t sequence = 0;  // counts from 1 for each feed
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

  Status status() const;
  Status::State state() const;
  FeedStats stats() const;
  // The most frames a second that the producer means to make.
  double fps() const;

 private:
  friend class Mailbox;

  mutable std::mutex mutex_;
  std::condition_variable_any demanded_;
  std::vector<Mailbox*> mailboxes_;
  std::optional<Picture> newest_;
  Status status_;
  FeedStats stats_;
  double fps_ = 60;
};

std::shared_ptr<Hub> hub_of(const Feed& feed);

// One consumer's subscription. It holds no queue: only the changes that lead to the hub's newest picture.
// While any mailbox exists, the feed makes frames.
class Mailbox {
 public:
  struct Options {
    bool moves = false;
    // Told of a first untaken picture or a new status. It runs under the hub's lock, so it may only wake.
    std::function<void()> on_news;
  };

  explicit Mailbox(std::shared_ptr<Hub> hub) : Mailbox(std::move(hub), Options{}) {}
  Mailbox(std::shared_ptr<Hub> hub, Options options);
  Mailbox(const Mailbox&) = delete;
  Mailbox& operator=(const Mailbox&) = delete;
  ~Mailbox();

  // The first delivery, and the first at a new size, is dirty all over.
  std::optional<Delivery> take();
  // Sleeps for a delivery. Gives nothing at the deadline, on a stop, when the status changes, or if it ended.
  std::optional<Delivery> take(TimePoint deadline, const std::stop_token& stop = {});
  // As take(), but with nothing new it gives the current picture again, so that nobody need hold on to one.
  std::optional<Delivery> take_current();

  bool has_news() const;
  void set_moves(bool wanted);

 private:
  friend class Hub;

  void add(const Changes& changes, bool whole);
  void notify();
  std::optional<Delivery> take_locked();

  std::shared_ptr<Hub> hub_;
  Options options_;
  std::condition_variable_any news_;
  Changes changes_;
  std::uint64_t untaken_ = 0;
  bool whole_ = true;
  bool status_changed_ = false;
};

}  // namespace framewire
