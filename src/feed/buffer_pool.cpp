#include "feed/buffer_pool.hpp"

#include <mutex>
#include <utility>

#include "base/recycling.hpp"
#include "os/memory.hpp"

namespace framewire {
namespace {

// A more ragged stale region is made coarser, since tracking it would cost more than it saves.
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

// The extra buffer that came back last. It spares an allocation for each frame to a reader that always holds
// many.
class BufferPool::Spare {
 public:
  std::unique_ptr<Buffer> exchange(std::unique_ptr<Buffer> buffer) {
    const std::lock_guard lock(mutex_);
    return std::exchange(buffer_, std::move(buffer));
  }

 private:
  std::mutex mutex_;
  std::unique_ptr<Buffer> buffer_;
};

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
  if (!best && slots_.size() == kMaxSlots) return lend_extra();
  if (slots_.size() < kMaxSlots) spare_.reset();
  if (!best) {
    best = &slots_.emplace_back(Slot{allocate_(size_)});
    best->buffer->stale = rect_of(size_);
  }
  best->turns_unused = 0;
  return best->buffer;
}

std::shared_ptr<Buffer> BufferPool::lend_extra() {
  if (!spare_) spare_ = std::make_shared<Spare>();
  std::unique_ptr<Buffer> buffer = spare_->exchange(nullptr);
  if (!buffer) buffer = allocate_(size_);
  buffer->stale = rect_of(size_);
  const auto give_back = [weak_spare = std::weak_ptr(spare_)](Buffer* returned) {
    std::unique_ptr<Buffer> surplus(returned);
    if (const auto spare = weak_spare.lock()) surplus = spare->exchange(std::move(surplus));
    if (!surplus) return;
    surplus.reset();
    release_free_memory();
  };
  return {buffer.release(), give_back};
}

}  // namespace framewire
