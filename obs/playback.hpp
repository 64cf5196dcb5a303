#pragma once

#include <obs.h>

#include <optional>
#include <thread>

#include "framewire/feed.hpp"

namespace framewire::obs {

// Hands a feed's frames and sound to an OBS source. The source is empty whenever the feed is not running,
// and once the Playback is destroyed.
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
  // Only the listener's thread uses newest_ and is_live_.
  std::optional<Frame> newest_;
  bool is_live_ = false;
  std::optional<FrameListener> listener_;
  std::jthread sound_thread_;
};

}  // namespace framewire::obs
