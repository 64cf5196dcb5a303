#pragma once

#include "feed/interest.hpp"

namespace framewire {

// One listener's way to a feed's sound. Once its queue is full, the oldest block makes room.
class SoundMailbox {
 public:
  struct Options {
    SoundDuration capacity = 2s;
    // Told of a block in a queue that was empty. It runs under the SoundHub's lock, so it may only wake.
    std::function<void()> on_ready;
  };

  explicit SoundMailbox(const std::shared_ptr<Hub>& hub) : SoundMailbox(hub, Options{}) {}
  SoundMailbox(const std::shared_ptr<Hub>& hub, Options options)
      : interest_(hub, Need::kStatus),
        sound_(hub->sound()),
        subscription_{SoundQueue(options.capacity), std::move(options.on_ready)} {
    sound_.subscribe(subscription_);
  }
  SoundMailbox(const SoundMailbox&) = delete;
  SoundMailbox& operator=(const SoundMailbox&) = delete;
  ~SoundMailbox() { sound_.unsubscribe(subscription_); }

  // Sleeps for the oldest block. Null at the deadline, on a stop, or once the feed has ended.
  std::shared_ptr<const SoundBlock> take(TimePoint deadline = {}, const std::stop_token& stop = {}) {
    return sound_.take(subscription_, deadline, stop);
  }

 private:
  // A locked screen silences the sound, so a capture must go on to notice one. This also keeps the hub alive.
  Interest interest_;
  SoundHub& sound_;
  SoundHub::Subscription subscription_;
};

}  // namespace framewire
