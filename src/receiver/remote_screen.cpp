#include "receiver/remote_screen.hpp"

#include <fmt/format.h>

#include "base/bytes.hpp"

namespace framewire {

void RemoteScreen::resize(Size size) {
  if (!is_valid(size)) {
    throw ProtocolError(
        fmt::format("its screen is {}x{}, but a picture has {}", size.width, size.height, kSizeLimits));
  }
  if (size == this->size()) return;
  pool_.emplace(size, allocate_);
  previous_ = pool_->acquire();
  fill_pixels(previous_->pixels, kOpaque);
  resized_ = true;
}

MutableImageView RemoteScreen::begin(const Region& overwritten) {
  next_ = pool_->acquire();
  copy_pixels(previous(), next_->pixels, next_->stale - overwritten);
  return next_->pixels;
}

void RemoteScreen::finish(const Changes& changes, TimePoint captured) {
  pool_->add_damage(changes.all());
  next_->stale = {};
  previous_ = std::move(next_);
  // After a resize or a reconnection, readers may last have seen another picture of this very size.
  const Picture picture{.pixels = previous(), .lease = previous_, .time = captured};
  hub_.publish(picture, resized_ ? Changes{.dirty = rect_of(size())} : changes);
  resized_ = false;
}

}  // namespace framewire
