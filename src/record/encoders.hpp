#pragma once

#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "base/log.hpp"
#include "feed/cadence.hpp"
#include "record/video_frame.hpp"

namespace framewire {

// The layout in which frames go to the named encoder. A lossless encoder gets full colour.
FrameLayout layout_for(std::string_view encoder_name);

struct EncoderSettings {
  FrameRate rate;
  bool is_stream = false;
  std::int64_t bits_per_second = 0;  // 0 for a constant quality
  bool constant_rate = false;
};

struct VideoEncoder {
  std::string name;  // ffmpeg's
  // Older versions of ffmpeg lack this option for AMD's encoders.
  bool amf_forced_idr = false;

  // ffmpeg's arguments to encode our frames without delay, to keep their times, and to tag their colours.
  std::vector<std::string> arguments(const EncoderSettings& settings) const;
};

// An encoder of ffmpeg's that has been seen to work on this computer.
class EncoderChoice {
 public:
  // Tries the named encoder. For an empty name, tries the hardware encoders and then the software ones.
  // ffmpeg also lists encoders whose hardware is missing, so each trial encodes a frame. Throws Error if no
  // encoder works.
  EncoderChoice(const std::string& name, Log log, std::stop_token abort = {});

  // Returns the chosen encoder. If hardware was picked automatically and may not take this size, a software
  // encoder replaces it, provided that one works.
  VideoEncoder for_size(Size size);

 private:
  std::optional<VideoEncoder> first_that_works(const std::vector<VideoEncoder>& candidates);

  const Log log_;
  const std::stop_token abort_;
  VideoEncoder encoder_;
  bool may_give_way_ = false;
  std::string last_problem_;
};

}  // namespace framewire
