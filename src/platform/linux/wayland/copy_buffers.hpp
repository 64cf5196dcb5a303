#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "feed/buffer_pool.hpp"
#include "os/posix/shared_memory.hpp"
#include "platform/linux/wayland/compositor.hpp"

namespace framewire::wayland {

// One picture of one output or window.
struct Copy {
  RawPicture picture;
  // The buffer owns the picture's memory. Its `pixels` are set only if they are the picture as it is wanted,
  // with no conversion.
  std::shared_ptr<Buffer> buffer;
  Region damage;  // upright
  TimePoint time;
};

// Nothing for a wl_shm format that we cannot read.
std::optional<PackedFormat> packed_format(std::uint32_t shm_format);
// Some compositors report all the damage there can be as the largest numbers there are.
int bounded(std::int64_t coordinate);
// The time that a compositor has told, if it is on our clock, and otherwise now.
TimePoint presentation_time(std::uint32_t seconds, std::uint32_t nanoseconds);

// The shared memory that a compositor copies into. Throws SourceFailure.
class CopyBuffers {
 public:
  struct Layout {
    std::uint32_t shm_format = 0;
    Size size;
    int stride_bytes = 0;

    friend bool operator==(const Layout&, const Layout&) = default;
  };
  struct ShmBuffer : Buffer {
    Layout layout;
    std::shared_ptr<SharedMemory> memory;
    wl_buffer* proxy = nullptr;
  };

  explicit CopyBuffers(wl_shm* shm) : shm_(shm) {}
  CopyBuffers(const CopyBuffers&) = delete;
  CopyBuffers& operator=(const CopyBuffers&) = delete;

  std::shared_ptr<ShmBuffer> acquire(const Layout& layout);
  // For a buffer that the compositor has filled. `damage` is in its coordinates; none means everything.
  static Copy finish(std::shared_ptr<ShmBuffer> buffer, Orientation orientation,
                     const std::vector<Rect>& damage, TimePoint time);

 private:
  struct Lent {
    std::weak_ptr<SharedMemory> memory;
    Proxy<wl_buffer> proxy;
  };

  void adopt(const Layout& layout);
  std::unique_ptr<Buffer> allocate();

  wl_shm* shm_;
  Layout layout_;
  std::optional<BufferPool> pool_;
  std::vector<Lent> lent_;
};

}  // namespace framewire::wayland
