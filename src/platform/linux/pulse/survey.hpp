#pragma once

#include <string>
#include <vector>

#include "platform/linux/pulse/connection.hpp"

namespace framewire::pulse {

// An output.
struct Sink {
  std::uint32_t index = PA_INVALID_INDEX;
  std::string name;
  std::string description;
  std::string monitor;  // the source that gives what it plays
  // The sink's volume or mute reaches its monitor too.
  bool is_monitor_turned_down = false;
  bool is_pipewire = false;
};

// A microphone, or a sink's monitor.
struct Source {
  std::string name;
  std::string description;
  bool is_monitor = false;
  bool is_muted = false;  // or at no volume
};

// What a stream or a client says about the process behind it.
struct ProcessClaim {
  std::uint32_t id = 0;     // as the process sees it, which in a sandbox is not as we do; 0 for none
  std::string binary;       // its executable's name
  bool is_checked = false;  // the server has the id from the kernel, so it is one of ours
};

// A stream that a program plays.
struct SinkInput {
  std::uint32_t index = PA_INVALID_INDEX;
  std::uint32_t sink = PA_INVALID_INDEX;
  std::uint32_t client = PA_INVALID_INDEX;
  ProcessClaim process;
  bool is_muted = false;  // or at no volume
};

// What the server has at one moment.
struct Survey {
  std::vector<Sink> sinks;
  std::vector<Source> sources;
  std::vector<SinkInput> sink_inputs;
};

Survey survey(PulseConnection& connection);
// The claim's id is 0 if the client has gone.
ProcessClaim process_of_client(PulseConnection& connection, std::uint32_t client);

}  // namespace framewire::pulse
