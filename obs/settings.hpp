#pragma once

#include <obs.h>

#include <string>

namespace framewire::obs {

// Scene collections store these keys, so they never change.
inline constexpr const char* kServerKey = "server";
inline constexpr const char* kFingerprintKey = "fingerprint";
// The server for which the Trust button has set the fingerprint, and that fingerprint.
inline constexpr const char* kTrustedKey = "trusted";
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
// Sets the fingerprint, which then counts only while the server stays the same.
void trust_fingerprint(obs_data_t* data, const std::string& fingerprint);
// 0 while OBS has no video.
double obs_fps();

}  // namespace framewire::obs
