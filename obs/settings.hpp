#pragma once

#include <obs.h>

#include <string>

namespace framewire::obs {

// Scene collections store these keys, so they never change.
inline constexpr const char* kServerKey = "server";
inline constexpr const char* kFingerprintKey = "fingerprint";
inline constexpr const char* kPasswordKey = "password";
inline constexpr const char* kInsecureKey = "insecure";

struct Settings {
  std::string server;
  std::string fingerprint;
  std::string password;
  bool insecure = false;
  double fps = 0;  // OBS's own

  friend bool operator==(const Settings&, const Settings&) = default;
};

Settings read_settings(obs_data_t* data);
// 0 while OBS has no video.
double obs_fps();

}  // namespace framewire::obs
