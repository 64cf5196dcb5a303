#include "feed/buffer_pool.hpp"

#include "base/recycling.hpp"

namespace framewire {
namespace {

constexpr std::size_t kMaxStaleRects = 128;
// A buffer that a burst of slow readers made necessary is freed after this many frames without use.
constexpr int kMaxTurnsUnused = 288;

class HeapBuffer final : public Buffer {
 public:
  explicit HeapBuffer(Size size) : image_(size) { pixels = image_.view(); }

 private:
  Image image_;
};

}  // namespace

std::unique_ptr<Buffer> make_heap_buffer(Size size) { return std::make_unique<HeapBuffer>(size); }

BufferPool::BufferPool(Size size, Allocate allocate) : size_(size), allocate_(std::move(allocate)) {}

void BufferPool::add_damage(const Region& damage) {
  for (const Slot& slot : slots_) {
    Region& stale = slot.buffer->stale;
    stale |= damage;
    if (stale.rect_count() > kMaxStaleRects) stale = stale.simplified(kMaxStaleRects / 2);
  }
}

std::shared_ptr<Buffer> BufferPool::acquire() {
  std::erase_if(slots_, [](const Slot& slot) { return slot.turns_unused > kMaxTurnsUnused; });
  Slot* best = nullptr;
  for (Slot& slot : slots_) {
    if (!is_last_owner(slot.buffer)) continue;
    ++slot.turns_unused;
    if (!best || slot.buffer->stale.area() < best->buffer->stale.area()) best = &slot;
  }
  if (!best) {
    best = &slots_.emplace_back(Slot{allocate_(size_)});
    best->buffer->stale = rect_of(size_);
  }
  best->turns_unused = 0;
  return best->buffer;
}

}  // namespace framewire
