#include "codec/tile_cache.hpp"

#include <utility>

#include "codec/format.hpp"

namespace framewire::codec {

Hash hash_tile(ImageView tile) {
  assert(tile.size.width <= kTileSide && tile.size.height <= kTileSide);
  alignas(64) Pixel packed[kTileSide * kTileSide];
  copy_pixels(tile, {packed, tile.size.width, tile.size});
  // The length and the width together tell the height.
  const auto [low, high] = hash_pixels(std::span(packed, area(tile.size)));
  return {low, high + tile.size.width};
}

std::optional<std::uint16_t> TileCache::find(const Hash& hash) {
  const auto found = index_.find(hash);
  if (found == index_.end()) return std::nullopt;
  slots_[found->second].found_lately = true;
  return found->second;
}

std::uint16_t TileCache::insert(const Hash& hash) {
  if (slots_.size() < kCacheSlots) {
    hand_ = slots_.size();
    slots_.emplace_back();
  } else {
    do {
      hand_ = (hand_ + 1) % kCacheSlots;
    } while (std::exchange(slots_[hand_].found_lately, false));
    index_.erase(slots_[hand_].hash);
  }
  slots_[hand_].hash = hash;
  return index_[hash] = static_cast<std::uint16_t>(hand_);
}

}  // namespace framewire::codec
