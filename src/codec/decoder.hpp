#pragma once

#include <vector>

#include "change/changes.hpp"
#include "codec/compression.hpp"
#include "codec/lossless.hpp"
#include "os/workers.hpp"

namespace framewire::codec {

// One update's commands, with their rectangles checked. The bodies point into the parsed bytes.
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

// Checks the commands against a picture of this size. Throws ProtocolError.
Update parse_update(ByteSpan commands, Size picture);

// Paints the updates of one connection, and holds that connection's tile cache.
class Decoder {
 public:
  explicit Decoder(Workers& workers) : workers_(workers), lanes_(workers.lanes()), cache_(kCacheSlots) {}

  // As parse_update(), but also for compressed commands. The result lasts until the next call.
  Update parse(ByteSpan commands, Size picture) {
    return parse_update(decompressor_.commands_of(commands, picture), picture);
  }
  // Writes all of update.changes in `next`, which must equal `previous` elsewhere. Both pictures have the
  // size that the update was parsed for. They may share memory only if the update has no copies. Throws
  // ProtocolError.
  void apply(const Update& update, ImageView previous, MutableImageView next);

 private:
  void paint(const Update::Paint& paint, MutableImageView piece, LosslessDecoder& lossless) const;

  Workers& workers_;
  std::vector<LosslessDecoder> lanes_;
  std::vector<Image> cache_;
  Decompressor decompressor_;
};

}  // namespace framewire::codec
