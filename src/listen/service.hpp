#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "framewire/capture.hpp"
#include "listen/program.hpp"
#include "sound/samples.hpp"

namespace framewire {

using SoundDeviceKind = SoundDeviceInfo::Kind;

// Some sound of one of a source's streams. Streams run side by side, and are to be mixed.
struct StreamBlock {
  std::uint32_t stream = 0;
  SoundBlock sound{};
  bool is_last = false;   // such a block may be empty
  bool is_start = false;  // of a stream that began only after the source was opened
};

// One open device or program, with no policy. The system converts rates and channels.
class SoundSource {
 public:
  virtual ~SoundSource() = default;

  // Sleeps until there is sound, and returns all that has come. Returns nothing at `deadline`. Throws Error
  // once the device is lost.
  virtual std::vector<StreamBlock> next(TimePoint deadline) = 0;
  // Why the source gives silence although it works, such as a mute. Empty if nothing is known to be in the
  // way.
  virtual std::string problem() const { return ""; }
};

// A connection to the system's sound service. One thread makes, uses and destroys it, and it outlives its
// sources. Every method throws Error, after which the connection is of no more use.
class SoundService {
 public:
  virtual ~SoundService() = default;

  virtual std::vector<SoundDeviceInfo> devices() = 0;
  // Empty if there is no default device. The call is cheap enough to be made a few times a second.
  virtual std::string default_id(SoundDeviceKind kind) = 0;
  // An output is read at its full level, whatever its volume, where the system allows that.
  virtual std::unique_ptr<SoundSource> open(const SoundDeviceInfo& device) = 0;

  // Throws UsageError if this system cannot give one program's sound.
  virtual void require_program_sound() = 0;
  // The source gives what the program plays on any output, from now on, and nothing else. The program must
  // outlive the source.
  virtual std::unique_ptr<SoundSource> open_program(Program& program) = 0;
};

// A stop ends any wait with cancelled(), in connecting and later in the service.
using ConnectToSound = std::function<std::unique_ptr<SoundService>(const std::stop_token& stop)>;

}  // namespace framewire
