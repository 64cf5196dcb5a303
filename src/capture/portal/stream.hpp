#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "capture/portal/dma_buf_reader.hpp"
#include "capture/portal/reception.hpp"
#include "os/posix/descriptor.hpp"

namespace framewire::portal {

// Receives a PipeWire video stream. A thread of PipeWire's takes each buffer as it comes and gives the
// previous one back, since a compositor that runs out of buffers drops frames, and maybe the last before
// stillness.
class Stream {
 public:
  // One ending is reported over several connections, in any order, within this time.
  static constexpr Duration kEndingGrace = 500ms;

  struct State {
    Reception reception;
    std::optional<double> refresh_hz;  // once the format is agreed; 0 if the compositor names no rate
    bool uses_dma_buf = false;
    std::string dma_buf_failure;  // why it has fallen back to ordinary memory
    bool fell_behind = false;     // Buffers piled up, so the compositor may have dropped a frame.
    std::string failure;          // why no more will come
    bool removed = false;         // The compositor's end is gone.
  };

  // Throws SourceFailure. `reader` may be null. PipeWire's thread calls `after_ending` kEndingGrace after a
  // failure, also while nobody visits.
  Stream(const Descriptor& socket, std::uint32_t node, std::unique_ptr<DmaBufReader> reader,
         std::function<void()> after_ending);
  ~Stream();

  // Readable when the state has changed since the last visit.
  int descriptor() const;
  // The state and its picture hold still during the call. A DmaBufFailure ends it, and leads to
  // give_up_dma_buf().
  void visit(const std::function<void(State&)>& visitor);
  // An inactive stream costs the compositor nothing.
  void set_active(bool active);
  // Makes PipeWire agree on a format and allocate buffers again.
  void renegotiate();
  // Negotiates again, for ordinary memory.
  void give_up_dma_buf(const std::string& reason);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire::portal
