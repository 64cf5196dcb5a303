#pragma once

#include <obs.h>

#include <optional>
#include <thread>

#include "framewire/feed.hpp"

namespace framewire::obs {

// Hands a feed's frames and sound to an OBS source while it lives. The source is empty whenever the feed is
// not live, and afterwards.
class Playback {
 public:
  Playback(const Feed& feed, obs_source_t* source);
  Playback(const Playback&) = delete;
  Playback& operator=(const Playback&) = delete;
  ~Playback();

 private:
  void show_newest();
  void play_sound(const Feed& feed, const std::stop_token& stop) const;

  obs_source_t* source_;
  // These two belong to the listener's thread.
  std::optional<Frame> newest_;
  bool is_live_ = false;
  std::optional<FrameListener> listener_;
  std::jthread sound_thread_;
};

}  // namespace framewire::obs
