#pragma once

#include <functional>
#include <memory>
#include <string>

#include "capture/portal/reception.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::portal {

// Throws SourceFailure if PipeWire's library cannot be loaded.
void check_pipewire_is_installed();

// Receives a PipeWire video stream. A thread of PipeWire's takes each buffer as it comes and gives the
// previous one back, since a compositor that runs out of buffers drops frames, and maybe the last before
// stillness.
class Stream {
 public:
  struct State {
    Reception reception;
    std::optional<double> max_fps;  // once the format is agreed; 0 if it names no rate
    bool fell_behind = false;       // Buffers piled up, so the compositor may have dropped a frame.
    std::string failure;            // why no more will come
  };

  // Throws SourceFailure. `max_fps` is 0 for no limit.
  Stream(const Descriptor& remote, std::uint32_t node, double max_fps);
  ~Stream();

  // Readable when the state has changed since the last visit.
  int descriptor() const;
  // The state and its picture hold still during the call.
  void visit(const std::function<void(State&)>& visitor);
  // An inactive stream costs the compositor nothing.
  void set_active(bool active);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::portal
