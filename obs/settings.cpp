#include "obs/settings.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

namespace framewire::obs {

Settings read_settings(obs_data_t* data) {
  // Text that was pasted often has a blank at an end.
  const auto text = [data](const char* key) {
    return boost::trim_copy(std::string(obs_data_get_string(data, key)));
  };
  return {.server = text(kServerKey),
          .fingerprint = text(kFingerprintKey),
          .password = text(kPasswordKey),
          .insecure = obs_data_get_bool(data, kInsecureKey),
          .fps = obs_fps()};
}

double obs_fps() {
  obs_video_info video{};
  if (!obs_get_video_info(&video) || video.fps_den == 0) return 0;
  return std::clamp(static_cast<double>(video.fps_num) / video.fps_den, 1.0, 1000.0);
}

}  // namespace framewire::obs
