#include "receiver/remote_screen.hpp"

#include <fmt/format.h>

#include <utility>

#include "base/bytes.hpp"

namespace framewire {

void RemoteScreen::resize(Size size) {
  if (!is_valid(size)) {
    throw ProtocolError(
        fmt::format("its screen is {}x{}, but a picture has {}", size.width, size.height, kSizeLimits));
  }
  if (size == this->size()) return;
  reframer_.reset();
  pool_.emplace(size, framing_ == Framing{} ? allocate_ : make_heap_buffer);
  previous_ = pool_->acquire();
  fill_pixels(previous_->pixels, kOpaque);
  is_new_ = true;
}

MutableImageView RemoteScreen::begin(const Region& overwritten) {
  next_ = pool_->acquire();
  copy_pixels(previous(), next_->pixels, next_->stale - overwritten);
  return next_->pixels;
}

void RemoteScreen::finish(const Changes& changes, TimePoint captured, bool only_refines) {
  pool_->add_damage(changes.all());
  next_->stale = {};
  previous_ = std::move(next_);
  Picture picture{.pixels = previous(), .lease = previous_, .time = captured};
  picture.only_refines = only_refines && !is_new_;
  // After a resize or a reconnection, readers may last have seen another picture of this very size.
  const Changes whole{.dirty = rect_of(size())};
  const Changes& told = std::exchange(is_new_, false) ? whole : changes;
  if (framing_ == Framing{}) return hub_.publish(std::move(picture), told);
  // Only a picture proves the screen's size, since a server that has none yet greets with a made-up one.
  if (!reframer_) reframer_.emplace(framing_, size(), allocate_);
  const Changes reframed{.dirty = reframer_->reframe(picture, told.all())};
  if (!reframed.empty()) hub_.publish(std::move(picture), reframed);
}

}  // namespace framewire
