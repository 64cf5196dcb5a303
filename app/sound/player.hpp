#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "app/sound/speaker.hpp"
#include "base/log.hpp"

namespace framewire::app {

// Plays a feed's sound, if the feed has any. A thread of its own opens the device, and reopens a lost one, so
// that the picture never waits for the device. Thread-safe.
class SoundPlayer {
 public:
  SoundPlayer(const Feed& feed, bool muted, Log log);

  // A muted player does not read the feed's sound, so a server sends none.
  void set_muted(bool muted);
  // Returns nothing while no sound is being played.
  std::optional<Speaker::Stats> stats() const;

 private:
  void run(const std::stop_token& stop);
  void open(std::optional<Speaker>& speaker);

  const Feed& feed_;
  const Log log_;
  TimePoint retry_at_{};
  bool has_warned_ = false;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  bool muted_;
  std::optional<Speaker::Stats> stats_;
  std::jthread thread_;
};

}  // namespace framewire::app
