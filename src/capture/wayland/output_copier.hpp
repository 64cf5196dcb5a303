#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "capture/wayland/compositor.hpp"
#include "feed/buffer_pool.hpp"
#include "os/posix/shared_memory.hpp"

struct zwlr_screencopy_frame_v1;

namespace framewire::wayland {

// One picture of one output.
struct Copy {
  RawPicture picture;
  // Owns that memory. Its `pixels` are set only if they are the picture as it is wanted, with no conversion.
  std::shared_ptr<Buffer> buffer;
  Region damage;  // upright
  TimePoint time;
};

// Has the compositor copy one output into shared memory, again and again. Throws SourceFailure.
class OutputCopier {
 public:
  OutputCopier(const Compositor& compositor, const Compositor::Output& output, bool with_cursor);
  OutputCopier(const OutputCopier&) = delete;
  OutputCopier& operator=(const OutputCopier&) = delete;

  // Asks for a copy unless one is under way: the first at once, the others once something has changed. It
  // cannot until the compositor has described the buffer, so call it after every dispatch.
  void request();
  // The finished copy, if there is one.
  std::optional<Copy> take();

 private:
  struct Layout {
    std::uint32_t shm_format = 0;
    Size size;
    int stride_bytes = 0;

    friend bool operator==(const Layout&, const Layout&) = default;
  };
  // The protocol makes an object for each copy, and its events fill this in.
  struct Frame {
    Proxy<zwlr_screencopy_frame_v1> proxy;
    std::optional<Layout> layout;
    std::shared_ptr<Buffer> buffer;
    std::vector<Rect> damage;
    bool y_inverted = false;
    bool failed = false;
    std::optional<TimePoint> ready;
  };
  struct ShmBuffer : Buffer {
    std::shared_ptr<SharedMemory> memory;
    wl_buffer* proxy = nullptr;
  };
  struct Lent {
    std::weak_ptr<SharedMemory> memory;
    Proxy<wl_buffer> proxy;
  };

  std::unique_ptr<Frame> make_frame() const;
  void adopt(const Layout& layout);
  std::unique_ptr<Buffer> allocate();

  const Compositor& compositor_;
  const Compositor::Output& output_;
  bool with_cursor_;
  bool first_ = true;
  Layout layout_;
  PackedFormat format_;
  std::optional<BufferPool> pool_;
  std::vector<Lent> lent_;
  std::unique_ptr<Frame> copying_;
  std::unique_ptr<Frame> next_;  // Made ahead, so that no round trip lies between one copy and the next.
};

}  // namespace framewire::wayland
