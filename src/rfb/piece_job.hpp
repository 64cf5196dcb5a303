#pragma once

#include "encode/palette.hpp"
#include "encode/piece.hpp"
#include "rfb/deflater.hpp"
#include "rfb/encoding_settings.hpp"

// What Tight and ZRLE have in common.
namespace framewire::rfb {

// One piece to write, with the viewer's settings.
struct PieceJob {
  ImageView pixels;
  Content content;
  const EncodingSettings& settings;
  const PixelConverter& converter;

  int zlib_level() const {
    return content != Content::kGraphics && settings.stores_photos ? Deflater::kStore : settings.zlib_level;
  }
};

// One thread's working memory. It carries no state from one piece to the next.
struct Scratch {
  Palette palette;
  ByteWriter indices;
  ByteWriter plain;
  Deflater deflater;
  JpegWriter jpeg;
};

// Writes rows of `width` palette indices at 1, 2 or 4 bits each, the first highest, padding each row.
inline void write_packed(ByteSpan indices, std::size_t width, std::size_t bits, ByteWriter& out) {
  assert((bits == 1 || bits == 2 || bits == 4) && indices.size() % width == 0);
  const std::size_t per_byte = 8 / bits;
  for (; !indices.empty(); indices = indices.subspan(width)) {
    std::uint8_t* next = out.extend((width + per_byte - 1) / per_byte);
    for (std::size_t x = 0; x < width; x += per_byte) {
      const std::size_t count = std::min(per_byte, width - x);
      unsigned byte = 0;
      for (const std::uint8_t index : indices.subspan(x, count)) byte = byte << bits | index;
      *next++ = static_cast<std::uint8_t>(byte << (8 - count * bits));
    }
  }
}

}  // namespace framewire::rfb
