#pragma once

#include <condition_variable>
#include <mutex>
#include <optional>
#include <thread>

#include "app/sound/speaker.hpp"
#include "base/log.hpp"

namespace framewire::app {

// Plays a feed's sound, if it has any. A thread of its own opens the device, and opens it again when it is
// lost, so that the picture never waits for that. Thread-safe.
class SoundPlayer {
 public:
  SoundPlayer(const Feed& feed, bool muted, Log log);

  // While it is muted it does not listen, so a server sends no sound.
  void set_muted(bool muted);
  // Nothing while it does not play.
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
