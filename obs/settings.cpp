#include "obs/settings.hpp"

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>

namespace framewire::obs {

namespace {

// Text that was pasted often has a blank at an end.
std::string text_at(obs_data_t* data, const char* key) {
  return boost::trim_copy(std::string(obs_data_get_string(data, key)));
}

// A fingerprint that the Trust button set for another server does not count. One that was typed always does.
std::string fingerprint_for_server(obs_data_t* data) {
  const std::string fingerprint = text_at(data, kFingerprintKey);
  const std::string trusted = text_at(data, kTrustedKey);
  const bool is_of_other_server =
      trusted.ends_with(' ' + fingerprint) && trusted != text_at(data, kServerKey) + ' ' + fingerprint;
  return is_of_other_server ? "" : fingerprint;
}

}  // namespace

Settings read_settings(obs_data_t* data) {
  return {.server = text_at(data, kServerKey),
          .fingerprint = fingerprint_for_server(data),
          .password = text_at(data, kPasswordKey),
          .insecure = obs_data_get_bool(data, kInsecureKey),
          .fps = obs_fps()};
}

void trust_fingerprint(obs_data_t* data, const std::string& fingerprint) {
  obs_data_set_string(data, kFingerprintKey, fingerprint.c_str());
  obs_data_set_string(data, kTrustedKey, (text_at(data, kServerKey) + ' ' + fingerprint).c_str());
}

double obs_fps() {
  obs_video_info video{};
  if (!obs_get_video_info(&video) || video.fps_den == 0) return 0;
  return std::clamp(static_cast<double>(video.fps_num) / video.fps_den, 1.0, 1000.0);
}

}  // namespace framewire::obs
