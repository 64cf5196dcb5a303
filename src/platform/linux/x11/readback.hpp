#pragma once

#include <memory>
#include <string_view>

#include "feed/buffer_pool.hpp"
#include "platform/linux/x11/target.hpp"

namespace framewire::x11 {

// The way from a pixmap on the server, into which a frame is copied, to a buffer of ours.
class Readback {
 public:
  virtual ~Readback() = default;

  virtual std::string_view name() const = 0;
  // Whether a pixel from the server costs more than one from another buffer of ours.
  virtual bool is_costly() const = 0;
  // The three methods below throw SourceFailure.
  virtual std::unique_ptr<Buffer> allocate() = 0;
  // Where to copy the pixels that are meant for this buffer.
  virtual xcb_pixmap_t pixmap_for(const Buffer& buffer) = 0;
  // Brings `region` of the buffer's pixmap into the buffer, once the server has done the copy.
  virtual void fetch(const Region& region, Buffer& buffer) = 0;
};

// Returns the cheapest way that really works on this connection. The display must outlive the readback, but
// need not outlive its buffers.
std::unique_ptr<Readback> make_readback(const Display& display, const Placement& placement);

}  // namespace framewire::x11
