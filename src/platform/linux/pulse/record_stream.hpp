#pragma once

#include <string>
#include <tuple>

#include "platform/linux/pulse/connection.hpp"
#include "sound/limiter.hpp"

namespace framewire::pulse {

// A place in the server to record from.
struct Tap {
  enum class Use {
    kSound,
    kSilence,  // gives as much silence as the source has sound, which shows that the device runs
    kCorked,   // gives nothing and lets the device rest, but has it work in short periods when it runs
  };

  std::string source;
  // If this is set, the tap records only this one of the streams that the source monitors, before the
  // output's volume and mute.
  std::uint32_t sink_input = PA_INVALID_INDEX;
  Use use = Use::kSound;
  // PipeWire holds one recording back for seconds while it has sound of another to send to the same client.
  bool needs_own_client = false;

  bool is_whole_device() const { return sink_input == PA_INVALID_INDEX && use != Use::kCorked; }
  friend bool operator<(const Tap& a, const Tap& b) {
    return std::tie(a.source, a.sink_input, a.use) < std::tie(b.source, b.sink_input, b.use);
  }
};

// Records from one tap. The stream waits for nothing, and gathers sound whenever the connection runs.
class RecordStream {
 public:
  // Throws Error.
  RecordStream(PulseConnection& connection, const Tap& tap);
  RecordStream(const RecordStream&) = delete;
  RecordStream& operator=(const RecordStream&) = delete;

  bool is_ready() const { return api_.pa_stream_get_state(stream_.get()) == PA_STREAM_READY; }
  bool has_ended() const { return !PA_STREAM_IS_GOOD(api_.pa_stream_get_state(stream_.get())); }
  bool has_sound() const { return !gathered_.empty(); }
  // Returns all the sound that has come since the last call.
  SoundBlock take();

 private:
  void gather();

  const Api& api_;
  Tap::Use use_;
  std::shared_ptr<pa_context> own_client_;
  std::shared_ptr<pa_stream> stream_;
  Limiter limiter_;
  Samples gathered_;
  TimePoint gathered_until_{};
};

}  // namespace framewire::pulse
