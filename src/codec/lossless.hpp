#pragma once

#include <zstd.h>

#include "base/handle.hpp"
#include "codec/format.hpp"
#include "encode/palette.hpp"

namespace framewire::codec {

// Each of these writes one whole command for `rect`, which is no larger than kMaxPiece.
class LosslessEncoder {
 public:
  LosslessEncoder();

  // Text and interface: a fill, a palette or packed colours, by how many colours there are.
  void write_graphics(ImageView picture, Rect rect, ByteWriter& out);
  // Differences between neighbours.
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

  // For kPalette, kPacked and kPredicted. Throws ProtocolError.
  void decode(Command command, ByteSpan body, MutableImageView piece);

 private:
  const std::uint8_t* read_block(ByteSpan block, std::size_t plain_bytes);

  Handle<ZSTD_DCtx, ZSTD_freeDCtx> zstd_;
  ByteWriter plain_;
};

}  // namespace framewire::codec
