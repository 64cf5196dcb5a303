#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "framewire/capture.hpp"
#include "sound/samples.hpp"

namespace framewire {

using SoundDeviceKind = SoundDeviceInfo::Kind;

// One open device, with no policy. The system converts its rate and its channels.
class SoundSource {
 public:
  virtual ~SoundSource() = default;

  // Sleeps until there is sound, and returns all that has come. Returns nothing at `deadline`. Throws Error
  // once the device is lost.
  virtual std::optional<SoundBlock> next(TimePoint deadline) = 0;
};

// A connection to the system's sound service. One thread makes, uses and destroys it, and it outlives its
// sources. All of it throws Error, after which it is of no more use.
class SoundService {
 public:
  virtual ~SoundService() = default;

  virtual std::vector<SoundDeviceInfo> devices() = 0;
  // Empty if there is none. It is cheap enough to be asked a few times a second.
  virtual std::string default_id(SoundDeviceKind kind) = 0;
  virtual std::unique_ptr<SoundSource> open(const SoundDeviceInfo& device) = 0;
};

// A stop ends any wait in it, or in the service, with cancelled().
using ConnectToSound = std::function<std::unique_ptr<SoundService>(const std::stop_token& stop)>;

// Each platform folder defines it.
std::unique_ptr<SoundService> connect_to_platform_sound(const std::stop_token& stop);

// The demo's sound for that backend, and this machine's for any other.
ConnectToSound sound_of_backend(const std::string& backend);

}  // namespace framewire
