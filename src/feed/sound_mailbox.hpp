#pragma once

#include <deque>

#include "feed/mailbox.hpp"

namespace framewire {

// One listener's queue of sound. Once it is full, the oldest block makes room.
class SoundMailbox {
 public:
  struct Options {
    SoundDuration capacity = 2s;
    // Told of a block in a queue that was empty. It runs under the hub's lock, so it may only wake.
    std::function<void()> on_ready;
  };

  explicit SoundMailbox(std::shared_ptr<Hub> hub) : SoundMailbox(std::move(hub), Options{}) {}
  SoundMailbox(std::shared_ptr<Hub> hub, Options options);
  SoundMailbox(const SoundMailbox&) = delete;
  SoundMailbox& operator=(const SoundMailbox&) = delete;
  ~SoundMailbox();

  // Sleeps for the oldest block. Null at the deadline, on a stop, or once the feed has ended.
  std::shared_ptr<const SoundBlock> take(TimePoint deadline = {}, const std::stop_token& stop = {});

 private:
  friend class SoundHub;

  void add(std::shared_ptr<const SoundBlock> block);
  std::shared_ptr<const SoundBlock> take_locked();

  SoundHub& sound_;
  // It takes no picture, but keeps a capture running. Only that notices a locked screen, which ends the
  // sound.
  Mailbox pictures_;
  Options options_;
  std::condition_variable_any ready_;
  std::deque<std::shared_ptr<const SoundBlock>> blocks_;
  SoundDuration queued_{};
};

}  // namespace framewire
