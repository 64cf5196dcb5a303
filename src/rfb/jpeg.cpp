#include "rfb/jpeg.hpp"

#include <fmt/format.h>
#include <turbojpeg.h>

#include <array>
#include <cstdlib>
#include <new>

namespace framewire::rfb {

void JpegWriter::write(ImageView image, JpegSettings settings, ByteWriter& out) {
  // libjpeg-turbo would take a stride of 0 for packed rows, and read beyond the one row that there is.
  if (image.stride_px == 0) {
    Image rows(image.size);
    copy_pixels(image, rows.view());
    return write(rows.view(), settings, out);
  }
  if (!compressor_) compressor_.reset(tjInitCompress());
  if (!compressor_) throw std::bad_alloc();

  constexpr std::array kSamplings{TJSAMP_444, TJSAMP_422, TJSAMP_420, TJSAMP_GRAY};
  const int sampling = kSamplings.at(static_cast<std::size_t>(settings.subsampling));
  const auto [width, height] = image.size;
  const bool upward = image.stride_px < 0;
  const auto* lowest = reinterpret_cast<const std::uint8_t*>(image.row(upward ? height - 1 : 0));
  // With SIMD, the accurate transform costs about the same as the fast one.
  const int flags = TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT | (upward ? TJFLAG_BOTTOMUP : 0);

  const std::size_t start = out.size();
  auto length = tjBufSize(width, height, sampling);
  std::uint8_t* room = out.extend(length);
  if (tjCompress2(compressor_.get(), lowest, width, static_cast<int>(std::abs(image.stride_bytes())), height,
                  TJPF_BGRX, &room, &length, sampling, settings.quality, flags) != 0) {
    throw Error(fmt::format("libjpeg-turbo failed: {}", tjGetErrorStr2(compressor_.get())));
  }
  out.truncate(start + length);
}

void JpegWriter::release(void* compressor) { tjDestroy(compressor); }

}  // namespace framewire::rfb
