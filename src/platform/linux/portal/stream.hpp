#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "base/log.hpp"
#include "os/posix/descriptor.hpp"
#include "platform/linux/portal/dma_buf_reader.hpp"
#include "platform/linux/portal/reception.hpp"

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

  // Any thread may call the handler, also outside visit(). The state holds still during the call.
  using OnChange = std::function<void(const State&)>;

  // Throws SourceFailure. `reader` may be null.
  Stream(const Descriptor& socket, std::uint32_t node, std::unique_ptr<DmaBufReader> reader, Log log,
         OnChange on_change);
  ~Stream();

  // The state and its picture hold still while the visitor runs. The visitor is not called if the stream has
  // failed. A DmaBufFailure ends the visitor, and leads to give_up_dma_buf().
  void visit(const std::function<void(State&)>& visitor);
  // An inactive stream costs the compositor nothing.
  void set_active(bool active);
  bool is_active() const { return is_active_; }
  // Makes PipeWire agree on a format and allocate buffers again.
  void renegotiate();
  // Negotiates again, for ordinary memory.
  void give_up_dma_buf(const std::string& reason);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
  Log log_;
  bool is_active_ = true;
  bool has_told_of_fallback_ = false;
};

}  // namespace framewire::portal
