#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "feed/cadence.hpp"
#include "image/geometry.hpp"

namespace framewire {

// An encoder of ffmpeg's that has been seen to work on this computer.
class EncoderChoice {
 public:
  // Tries the named one or, for an empty name, the hardware encoders and then libx264: ffmpeg lists encoders
  // whose hardware is missing, so only encoding a frame tells. Throws Error if none works.
  EncoderChoice(const std::string& name, const Log& log, const std::stop_token& abort = {});

  // One that was picked automatically gives way to libx264 for pictures that hardware does not take.
  std::string name_for(Size size) const;

 private:
  bool automatic_;
  std::string name_;
};

// ffmpeg's arguments to encode our frames at once and as they are timed, and to tag their colours.
std::vector<std::string> encoder_arguments(const std::string& name, FrameRate rate, int key_interval_s);

}  // namespace framewire
