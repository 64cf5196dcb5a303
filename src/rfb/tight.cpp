#include "rfb/tight.hpp"

#include <algorithm>

namespace framewire::rfb {
namespace {

// Values of a piece's control byte, whose low four bits say which zlib streams restart.
constexpr std::uint8_t kFill = 0x80;
constexpr std::uint8_t kJpeg = 0x90;
constexpr std::uint8_t kFilterFollows = 0x40;

constexpr std::uint8_t kPaletteFilter = 1;
constexpr std::size_t kStreams = 4;
// Tight sends fewer bytes than this as they are, with no length.
constexpr std::size_t kLeastDeflatedBytes = 12;

// A length has 7, 7 and 8 bits, the lowest first. The long form suits every length, and needs no copy.
template <typename WriteBody>
void write_with_length(ByteWriter& out, WriteBody write_body) {
  const std::size_t body = out.u24(0).size();
  write_body();
  const std::size_t length = out.size() - body;
  out.patch(body - 3, 0x808000 | (length & 127) << 16 | (length >> 7 & 127) << 8 | length >> 14, 3);
}

void write_data(ByteSpan plain, int zlib_level, Deflater& deflater, ByteWriter& out) {
  if (plain.size() < kLeastDeflatedBytes) {
    out.bytes(plain);
  } else {
    write_with_length(out, [&] { deflater.write(plain, zlib_level, out.u16(kZlibHeader)); });
  }
}

// With more colours than this, a palette and its indices are no shorter than the pixels.
std::size_t useful_colours(std::size_t pixel_count, std::size_t pixel_bytes) {
  return std::clamp<std::size_t>(pixel_count * (pixel_bytes - 1) / pixel_bytes, 2, Palette::kMaxColours);
}

}  // namespace

void write_tight(const PieceJob& job, std::size_t number, Scratch& scratch, ByteWriter& out) {
  if (job.content == Content::kLossyPhoto && job.settings.jpeg) {
    return write_with_length(out.u8(kJpeg), [&] { scratch.jpeg.write(job.pixels, *job.settings.jpeg, out); });
  }

  const std::size_t stream = number % kStreams;
  const std::uint32_t control = stream << 4 | 1U << stream;
  const auto count = static_cast<std::size_t>(area(job.pixels.size));
  scratch.indices.clear();
  scratch.plain.clear();
  if (!scratch.palette.build(job.pixels, scratch.indices.extend(count),
                             useful_colours(count, job.converter.pixel_bytes()))) {
    job.converter.write(job.pixels, scratch.plain);
    return write_data(scratch.plain.span(), job.zlib_level(), scratch.deflater, out.u8(control));
  }

  const std::span<const Pixel> colours = scratch.palette.colours();
  if (colours.size() == 1) return job.converter.write(colours, out.u8(kFill));
  job.converter.write(colours, out.u8(control | kFilterFollows).u8(kPaletteFilter).u8(colours.size() - 1));
  if (colours.size() == 2) write_packed(scratch.indices.span(), job.pixels.size.width, 1, scratch.plain);
  const ByteWriter& indices = colours.size() == 2 ? scratch.plain : scratch.indices;
  write_data(indices.span(), job.zlib_level(), scratch.deflater, out);
}

}  // namespace framewire::rfb
