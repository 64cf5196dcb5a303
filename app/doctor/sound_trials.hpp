#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/commands/json.hpp"
#include "framewire/capture.hpp"

namespace framewire::app {

// What one sound device did in half a second, or why none could be tried.
struct SoundTrial {
  std::optional<SoundDeviceInfo> device;
  std::uint64_t samples = 0;
  int peak = 0;  // of 32768
  std::string problem;
};

std::vector<SoundTrial> try_sound_devices(const std::string& backend);

std::string report_of(const std::vector<SoundTrial>& trials);
Json json_of(const std::vector<SoundTrial>& trials);

}  // namespace framewire::app
