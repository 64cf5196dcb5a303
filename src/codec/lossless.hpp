#pragma once

#include <zstd.h>

#include "base/handle.hpp"
#include "codec/format.hpp"
#include "encode/palette.hpp"

namespace framewire::codec {

// Each method writes one whole command for `rect`, which is no larger than kMaxPiece.
class LosslessEncoder {
 public:
  LosslessEncoder();

  // For text and interface. Writes a fill, a palette or packed colours, by how many colours there are.
  void write_graphics(ImageView picture, Rect rect, ByteWriter& out);
  // Writes the differences between neighbouring pixels, which are small in a photo.
  void write_photo(ImageView picture, Rect rect, ByteWriter& out);

 private:
  void write_block(ByteSpan plain, ByteWriter& out);

  Handle<ZSTD_CCtx, ZSTD_freeCCtx> zstd_;
  Palette palette_;
  ByteWriter plain_;
};

class LosslessDecoder {
 public:
  LosslessDecoder();

  // Paints the body of a kPalette, kPacked or kPredicted command. Throws ProtocolError.
  void decode(Command command, ByteSpan body, MutableImageView piece);

 private:
  const std::uint8_t* read_block(ByteSpan block, std::size_t plain_bytes);

  Handle<ZSTD_DCtx, ZSTD_freeDCtx> zstd_;
  ByteWriter plain_;
};

}  // namespace framewire::codec
