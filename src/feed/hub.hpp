#pragma once

#include <memory>
#include <mutex>
#include <stop_token>
#include <utility>

#include "feed/input_hub.hpp"
#include "feed/notice_painter.hpp"
#include "feed/picture_hub.hpp"
#include "feed/producer_stats.hpp"
#include "feed/sound_hub.hpp"
#include "feed/status_hub.hpp"

namespace framewire {

// Where a feed's one producer meets its consumers. Pictures, status, sound and input each have a part with a
// lock of its own. Consumers come through an Interest, a Mailbox, a SoundMailbox or an InputSender.
// Thread-safe.
class Hub {
 public:
  // `changes` lead from the picture published before, and are ignored after a change of size or a rest.
  // publish() never fails half-way.
  // With a `painted` copy, only consumers that draw the cursor get `picture`. The same goes for `changes`
  // while `painted_changes` is given.
  void publish(Picture picture, const Changes& changes, std::optional<Picture> painted = {},
               const Changes* painted_changes = nullptr) {
    pictures_.publish({std::move(picture), std::move(painted)}, changes,
                      painted_changes ? *painted_changes : changes);
  }
  // The most frames a second that the producer means to make.
  void set_fps(double fps) { pictures_.set_fps(fps); }
  double fps() const { return pictures_.fps(); }

  Demand demand() const { return pictures_.demand(); }
  // For all consumers that keep up. Of several steps, it has the one that is requested for the most pixels.
  AnalysisRequest analysis_request() const { return pictures_.analysis_request(); }
  // For a producer that sleeps elsewhere. `wake` runs under a lock when a need changes or a look is wanted,
  // so it may only wake.
  void set_on_demand(std::function<void()> wake) { pictures_.set_on_demand(std::move(wake)); }
  // Sleeps until some consumer has any need. Returns false at the deadline, or on a stop.
  bool wait_for_demand(const std::stop_token& stop, TimePoint deadline = kNever) {
    return pictures_.wait_for_demand(stop, deadline);
  }
  // If no consumer needs pictures, drops the newest, which is about to go out of date, and returns true.
  bool rest_if_unwatched() { return pictures_.rest_unless_needed(Need::kPictures); }
  // The same for a producer that learns its status by making pictures: no consumer may have any need.
  bool rest_if_unneeded() { return pictures_.rest_unless_needed(Need::kStatus); }

  // For a producer that takes `lead` to make a picture: sleeps while no consumer will be ready for one by
  // then, but not past `deadline`. Returns true if it slept. The newest picture may then be out of date, so
  // waiting consumers do not get it until publish() or confirm_newest() is called.
  bool hold_back(Duration lead, TimePoint deadline, const std::stop_token& stop) {
    return pictures_.hold_back(lead, deadline, stop);
  }
  Duration time_held_back() const { return pictures_.time_held_back(); }
  // The producer has looked at the screen, and has nothing newer.
  void confirm_newest() { pictures_.confirm_newest(); }

  // kEnded is final.
  void set_status(Status status);
  // As Feed::set_paused(). The producer goes on, and need not know.
  void set_paused(bool paused);
  Status status() const { return status_.status(); }
  // The state and the code of the status, and nothing else. Reading them takes no lock and no memory.
  Status brief_status() const { return status_.brief_status(); }
  Status::State state() const { return brief_status().state; }
  // Sleeps until the status differs from `known`, or there is a stop or the deadline. Waiting states
  // no need.
  Status wait_for_status(const Status& known, const std::stop_token& stop, TimePoint deadline = kNever) {
    return status_.wait_for_status(known, stop, deadline);
  }
  // A rest leaves the status as it was, so only the next picture proves that the feed still runs.
  bool is_running_with_picture() const;

  void set_relay_chain(std::shared_ptr<const RelayChain> chain);
  // Null for a feed that makes its own pictures, or has no server.
  std::shared_ptr<const RelayChain> relay_chain() const { return status_.relay_chain(); }

  // `more.frames` is ignored, since publish() counts the frames.
  void add_stats(const FeedStats& more) { stats_.add(more); }
  void set_link_stats(const LinkStats& link) { stats_.set_link(link); }
  FeedStats stats() const { return stats_.totals_with(pictures_.published_count()); }

  PictureHub& pictures() { return pictures_; }
  SoundHub& sound() { return sound_; }
  InputHub& input() { return input_; }
  NoticePainters& notice_painters() { return notice_painters_; }

 private:
  void update_withholding();

  std::mutex pause_mutex_;  // for the next three, and to keep the parts in step
  bool is_paused_ = false;
  bool is_producer_running_ = false;
  bool is_withholding_ = false;
  PictureHub pictures_;
  StatusHub status_;
  ProducerStats stats_;
  SoundHub sound_;
  InputHub input_;
  NoticePainters notice_painters_;
};

std::shared_ptr<Hub> hub_of(const Feed& feed);

}  // namespace framewire
