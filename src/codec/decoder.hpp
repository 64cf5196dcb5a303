#pragma once

#include <vector>

#include "change/changes.hpp"
#include "codec/lossless.hpp"
#include "os/workers.hpp"

namespace framewire::codec {

// One update's commands, with their rectangles checked. It points into the bytes that it was parsed from.
struct Update {
  struct Paint {
    Command command;
    Rect rect;
    std::uint32_t value = 0;  // a colour or a slot
    ByteSpan body;
  };

  MoveList copies;
  SmallList<Paint, 1024> paints;
  SmallList<Paint, 1024> stores;
  Changes changes;
};

// Throws ProtocolError.
Update parse_update(ByteSpan commands, Size picture);

// Holds one connection's tile cache.
class Decoder {
 public:
  explicit Decoder(Workers& workers) : workers_(workers), lanes_(workers.lanes()), cache_(kCacheSlots) {}

  // Writes all of update.changes in `next`, which must equal `previous` elsewhere. They have the size that
  // the update was parsed for, and do not overlap. Throws ProtocolError.
  void apply(const Update& update, ImageView previous, MutableImageView next);

 private:
  void paint(const Update::Paint& paint, MutableImageView piece, LosslessDecoder& lossless) const;

  Workers& workers_;
  std::vector<LosslessDecoder> lanes_;
  std::vector<Image> cache_;
};

}  // namespace framewire::codec
