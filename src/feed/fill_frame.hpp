#pragma once

#include "feed/picture.hpp"

namespace framewire {

// The frame's lists keep their memory.
inline void fill_frame(const Delivery& delivery, Frame& frame) {
  const Picture& picture = delivery.picture;
  const OrderedChanges changes = in_order(delivery.changes);
  frame.pixels = {picture.lease, reinterpret_cast<const std::uint8_t*>(picture.pixels.data)};
  frame.stride_bytes = picture.pixels.stride_bytes();
  frame.size = picture.pixels.size;
  frame.moves.assign(changes.moves.begin(), changes.moves.end());
  frame.dirty.assign(changes.dirty.begin(), changes.dirty.end());
  frame.cursor = picture.cursor;
  frame.time = picture.time;
  frame.skipped = delivery.skipped;
}

}  // namespace framewire
