#include "rfb/zrle.hpp"

#include <algorithm>

namespace framewire::rfb {
namespace {

constexpr Size kTile{64, 64};

// A tile's first byte is the size of its palette, with this bit if runs follow.
constexpr std::uint8_t kRuns = 128;
constexpr std::size_t kMaxRunColours = 127;
constexpr std::size_t kMaxPackedColours = 16;

void write_run_length(std::size_t length, ByteWriter& out) {
  for (; length > 255; length -= 255) out.u8(255);
  out.u8(length - 1);
}

void write_index_runs(ByteSpan indices, ByteWriter& out) {
  for (auto run = indices.begin(); run != indices.end();) {
    const auto end = std::find_if(run, indices.end(), [&](std::uint8_t index) { return index != *run; });
    if (end - run == 1) {
      out.u8(*run);
    } else {
      write_run_length(end - run, out.u8(*run | kRuns));
    }
    run = end;
  }
}

void write_colour_runs(ImageView tile, const PixelConverter& converter, ByteWriter& out) {
  Pixel colour = *tile.data;
  std::size_t length = 0;
  const auto finish_run = [&] {
    converter.write(std::span(&colour, 1), out);
    write_run_length(std::exchange(length, 0), out);
  };
  out.u8(kRuns);
  for (int y = 0; y < tile.size.height; ++y) {
    for (const Pixel pixel : std::span(tile.row(y), tile.size.width)) {
      if (((pixel ^ colour) & kColourMask) != 0) finish_run();
      colour = pixel;
      ++length;
    }
  }
  finish_run();
}

// Writes a tile's palette, and then its indices as runs, or packed if that is shorter.
void write_indexed(Size size, const PixelConverter& converter, const Scratch& scratch, ByteWriter& out) {
  const std::span<const Pixel> colours = scratch.palette.colours();
  const std::size_t start = out.size();
  converter.write(colours, out.u8(colours.size()));
  if (colours.size() == 1) return;

  const std::size_t body = out.size();
  write_index_runs(scratch.indices.span(), out);
  const int bits = colours.size() <= 2 ? 1 : colours.size() <= 4 ? 2 : 4;
  const auto packed_bytes = static_cast<std::size_t>(ceil_div(size.width * bits, 8)) * size.height;
  if (colours.size() <= kMaxPackedColours && packed_bytes < out.size() - body) {
    out.truncate(body);
    write_packed(scratch.indices.span(), size.width, bits, out);
  } else {
    out.patch(start, colours.size() | kRuns, 1);
  }
}

void write_tile(ImageView tile, const PieceJob& job, Scratch& scratch, ByteWriter& out) {
  const auto count = static_cast<std::size_t>(area(tile.size));
  const std::size_t start = out.size();
  scratch.indices.clear();
  if (scratch.palette.build(tile, scratch.indices.extend(count), kMaxRunColours)) {
    write_indexed(tile.size, job.converter, scratch, out);
  } else if (job.content == Content::kGraphics) {
    write_colour_runs(tile, job.converter, out);
  }
  // Viewers size their buffers by the plain pixels, so a tile is never longer than those.
  const std::size_t length = out.size() - start;
  if (length > 0 && length <= count * job.converter.pixel_bytes()) return;
  out.truncate(start);
  job.converter.write(tile, out.u8(0));
}

}  // namespace

void write_zrle(const PieceJob& job, bool opens_stream, Scratch& scratch, ByteWriter& out) {
  scratch.plain.clear();
  for_each_piece(job.pixels.bounds(), kTile,
                 [&](Rect tile) { write_tile(job.pixels.crop(tile), job, scratch, scratch.plain); });

  const std::size_t body = out.u32(0).size();
  if (opens_stream) out.u16(kZlibHeader);
  scratch.deflater.write(scratch.plain.span(), job.zlib_level(), out);
  out.patch(body - 4, out.size() - body, 4);
}

}  // namespace framewire::rfb
