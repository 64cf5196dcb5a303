#include "receiver/reframer.hpp"

#include <utility>

namespace framewire {

Reframer::Reframer(const Framing& framing, Size screen, BufferPool::Allocate allocate)
    : region_(framing.region_in(screen, "screen of the server")),
      pool_(framing.scaled(region_.size()), std::move(allocate)) {
  if (pool_.size() != region_.size()) scaler_.emplace(region_.size(), pool_.size());
}

Region Reframer::reframe(Picture& picture, const Region& dirty) {
  Region damage = (dirty & region_).translated(-region_.origin());
  if (scaler_) damage = scaled_outwards(damage, region_.size(), pool_.size());
  pool_.add_damage(damage);
  const std::shared_ptr<Buffer> buffer = pool_.acquire();
  const ImageView part = picture.pixels.crop(region_);
  scaler_ ? scaler_->scale(part, buffer->pixels, buffer->stale)
          : copy_pixels(part, buffer->pixels, buffer->stale);
  buffer->stale = {};
  picture.pixels = buffer->pixels;
  picture.lease = buffer;
  return damage;
}

Point Reframer::to_screen(Point in_frame) const {
  return region_.origin() + rescaled_pixel(in_frame, pool_.size(), region_.size());
}

}  // namespace framewire
