#pragma once

#include <memory>

#include "feed/buffer_pool.hpp"
#include "os/posix/shared_memory.hpp"

namespace framewire {

// A picture that a display server can map too. Its rows start on cache lines.
struct SharedBuffer : Buffer {
  // Throws Error.
  explicit SharedBuffer(Size size) {
    const int stride_px = padded_stride_px(size.width);
    memory = std::make_shared<SharedMemory>(sizeof(Pixel) * stride_px * size.height);
    pixels = {reinterpret_cast<Pixel*>(memory->data()), stride_px, size};
  }

  // The pointer is shared, so that whoever told the server of the memory can see the memory go.
  std::shared_ptr<SharedMemory> memory;
};

}  // namespace framewire
