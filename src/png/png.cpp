// libpng and zlib take ten times as long as this does, and ISA-L has no writer for PNG's few chunks.
#include "framewire/png.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <functional>
#include <memory>

#include "base/bytes.hpp"
#include "framewire/convert.hpp"
#include "framewire/error.hpp"
#include "image/geometry.hpp"

namespace framewire {
namespace {

constexpr std::string_view kSignature = "\x89PNG\r\n\x1a\n";
constexpr int kBitsPerColour = 8;
constexpr int kRgbColourType = 2;
// Each byte less the one above it. On desktops and photos alike, the other filters are within a few percent.
constexpr std::uint8_t kUpFilter = 2;
// Rows are filtered and compressed in bands of about this size, which stay in the CPU's cache.
constexpr std::size_t kBandBytes = 256 << 10;

void write_chunk(std::string_view type, ByteSpan data, std::vector<std::uint8_t>& png) {
  ByteWriter head;
  head.u32(static_cast<std::uint32_t>(data.size())).text(type);
  const ByteSpan type_bytes = head.span().last(type.size());
  ByteWriter checksum;
  checksum.u32(
      crc32_gzip_refl(crc32_gzip_refl(0, type_bytes.data(), type_bytes.size()), data.data(), data.size()));
  for (const ByteSpan part : {head.span(), data, checksum.span()})
    png.insert(png.end(), part.begin(), part.end());
}

// Writes one zlib stream, as IDAT chunks.
class ImageDataWriter {
 public:
  explicit ImageDataWriter(std::vector<std::uint8_t>& png) : png_(png) {
    isal_deflate_init(stream_.get());
    stream_->gzip_flag = IGZIP_ZLIB;
    stream_->level = 1;
    stream_->level_buf = work_.data();
    stream_->level_buf_size = static_cast<std::uint32_t>(work_.size());
  }

  void write(std::span<std::uint8_t> rows, bool is_last) {
    stream_->next_in = rows.data();
    stream_->avail_in = static_cast<std::uint32_t>(rows.size());
    stream_->end_of_stream = is_last ? 1 : 0;
    while (is_last ? stream_->internal_state.state != ZSTATE_END : stream_->avail_in > 0) {
      stream_->next_out = chunk_.data();
      stream_->avail_out = static_cast<std::uint32_t>(chunk_.size());
      if (isal_deflate(stream_.get()) != COMP_OK) throw Error("the picture cannot be compressed");
      if (stream_->next_out != chunk_.data()) write_chunk("IDAT", {chunk_.data(), stream_->next_out}, png_);
    }
  }

 private:
  std::vector<std::uint8_t>& png_;
  std::unique_ptr<isal_zstream> stream_ = std::make_unique<isal_zstream>();
  std::vector<std::uint8_t> work_ = std::vector<std::uint8_t>(ISAL_DEF_LVL1_DEFAULT);
  std::vector<std::uint8_t> chunk_ = std::vector<std::uint8_t>(kBandBytes);
};

void write_pixels(const Frame& frame, std::vector<std::uint8_t>& png) {
  const auto [width, height] = frame.size;
  const std::size_t row_bytes = std::size_t{3} * width;
  std::vector<std::uint8_t> row(row_bytes);
  std::vector<std::uint8_t> above(row_bytes);
  ByteWriter band;
  ImageDataWriter writer(png);
  for (int y = 0; y < height; ++y) {
    convert_pixels(frame.pixels.get() + y * frame.stride_bytes, frame.stride_bytes, PixelLayout::kBgra,
                   row.data(), std::ssize(row), PixelLayout::kRgb, {width, 1});
    std::uint8_t* const filtered = band.u8(kUpFilter).extend(row_bytes);
    // The form with two ranges checks both ends, which keeps compilers from using SIMD.
    std::transform(row.begin(), row.end(), above.begin(), filtered, std::minus<>());
    row.swap(above);
    const bool is_last = y + 1 == height;
    if (band.size() < kBandBytes && !is_last) continue;
    writer.write({filtered + row_bytes - band.size(), band.size()}, is_last);
    band.clear();
  }
}

}  // namespace

std::vector<std::uint8_t> encode_png(const Frame& frame) {
  if (!frame.pixels || !is_valid(frame.size)) throw UsageError("the frame has no pixels");
  std::vector<std::uint8_t> png(kSignature.begin(), kSignature.end());
  // Few pictures take more, and memory that is never touched costs nothing.
  png.reserve(static_cast<std::size_t>(2 * area(frame.size)));
  ByteWriter header;
  header.u32(frame.size.width).u32(frame.size.height).u8(kBitsPerColour).u8(kRgbColourType);
  header.u24(0);  // the only methods of compressing and filtering, and no interlace
  write_chunk("IHDR", header.span(), png);
  write_pixels(frame, png);
  write_chunk("IEND", {}, png);
  return png;
}

}  // namespace framewire
