#pragma once

#include <memory>
#include <optional>

#include "feed/buffer_pool.hpp"
#include "feed/hub.hpp"

namespace framewire {

// Builds each of a server's pictures in a pooled buffer beside the one before, so that readers see updates
// whole, need no lock, and cost no copy.
class RemoteScreen {
 public:
  RemoteScreen(Hub& hub, BufferPool::Allocate allocate) : hub_(hub), allocate_(std::move(allocate)) {}

  Size size() const { return pool_ ? pool_->size() : Size{}; }
  // A new size starts black. Throws ProtocolError for a size beyond the limits.
  void resize(Size size);

  ImageView previous() const { return previous_->pixels; }
  // The next picture. It equals the previous one, except in what the caller promises to overwrite.
  MutableImageView begin(const Region& overwritten);
  // Publishes the picture that begin() gave.
  void finish(const Changes& changes, TimePoint captured);

 private:
  Hub& hub_;
  BufferPool::Allocate allocate_;
  std::optional<BufferPool> pool_;
  std::shared_ptr<Buffer> previous_;
  std::shared_ptr<Buffer> next_;
  bool resized_ = false;
};

}  // namespace framewire
