#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "image/image.hpp"

namespace framewire {

// Memory for one picture. Subclasses own it: the heap, a shared segment, a mapped texture. The last reader
// may destroy it, on any thread and long after its source.
class Buffer {
 public:
  virtual ~Buffer() = default;

  MutableImageView pixels;
  // Where the buffer differs from the newest picture. Only the thread that fills the buffer uses this.
  Region stale;
};

std::unique_ptr<Buffer> make_heap_buffer(Size size);

// Buffers of one size that are lent out and reused. The pool grows only while readers hold all that it has.
// It keeps only kMaxSlots buffers: any others are freed as they come back, even if no frame follows. One
// thread uses the pool; leases can be dropped anywhere.
class BufferPool {
 public:
  using Allocate = std::function<std::unique_ptr<Buffer>(Size)>;

  static constexpr std::size_t kMaxSlots = 6;

  explicit BufferPool(Size size, Allocate allocate = make_heap_buffer);

  Size size() const { return size_; }

  // The picture changed here, so every buffer is stale here.
  void add_damage(const Region& damage);
  // The free buffer that is least stale. The caller redoes its stale region and then clears that.
  std::shared_ptr<Buffer> acquire();

 private:
  struct Slot {
    std::shared_ptr<Buffer> buffer;  // lent while it has other owners
    int turns_unused = 0;
  };

  class Spare;

  std::shared_ptr<Buffer> lend_extra();

  Size size_;
  Allocate allocate_;
  std::vector<Slot> slots_;
  std::shared_ptr<Spare> spare_;  // only while the slots are too few
};

}  // namespace framewire
