#pragma once

#include <memory>
#include <optional>

#include "feed/buffer_pool.hpp"
#include "feed/hub.hpp"
#include "receiver/reframer.hpp"

namespace framewire {

// Builds each of a server's pictures in a pooled buffer beside the one before, so that readers see updates
// whole, need no lock, and cost no copy.
class RemoteScreen {
 public:
  RemoteScreen(Hub& hub, BufferPool::Allocate allocate, const Framing& framing = {})
      : hub_(hub), allocate_(std::move(allocate)), framing_(framing) {}

  Size size() const { return pool_ ? pool_->size() : Size{}; }
  // A new size starts black. Throws ProtocolError for a size beyond the limits.
  void resize(Size size);
  // The hub has dropped its picture, so the next one is published whatever has changed.
  void start_over() { is_new_ = true; }

  ImageView previous() const { return previous_->pixels; }
  // The next picture. It equals the previous one, except in what the caller promises to overwrite.
  MutableImageView begin(const Region& overwritten);
  // Publishes the picture that begin() gave. Throws as a Reframer does.
  void finish(const Changes& changes, TimePoint captured, bool only_refines = false);
  // The point of the server's screen that a point of the published pictures shows.
  Point to_screen(Point in_frame) const { return reframer_ ? reframer_->to_screen(in_frame) : in_frame; }

 private:
  Hub& hub_;
  BufferPool::Allocate allocate_;
  Framing framing_;
  std::optional<Reframer> reframer_;
  std::optional<BufferPool> pool_;
  std::shared_ptr<Buffer> previous_;
  std::shared_ptr<Buffer> next_;
  bool is_new_ = false;  // The next picture does not follow from the last that was published.
};

}  // namespace framewire
