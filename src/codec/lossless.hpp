#pragma once

#include "codec/blocks.hpp"
#include "codec/format.hpp"
#include "encode/palette.hpp"

namespace framewire::codec {

// Each method writes one whole command for `rect`, which is no larger than kMaxPiece.
class LosslessEncoder {
 public:
  // For text and interface. Writes a fill, a palette or packed colours, by how many colours there are.
  void write_graphics(ImageView picture, Rect rect, ByteWriter& out);
  // Writes the differences between neighbouring pixels, which are small in a photo.
  void write_photo(ImageView picture, Rect rect, ByteWriter& out);

 private:
  BlockWriter blocks_;
  Palette palette_;
  ByteWriter plain_;
};

class LosslessDecoder {
 public:
  // Paints the body of a kPalette, kPacked or kPredicted command. Throws ProtocolError.
  void decode(Command command, ByteSpan body, MutableImageView piece);

 private:
  BlockReader blocks_;
};

}  // namespace framewire::codec
