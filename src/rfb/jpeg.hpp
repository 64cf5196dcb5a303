#pragma once

#include "base/bytes.hpp"
#include "base/handle.hpp"
#include "image/image.hpp"

namespace framewire::rfb {

enum class Subsampling : std::uint8_t { k444, k422, k420, kGrey };

struct JpegSettings {
  int quality = 0;  // 1 to 100
  Subsampling subsampling = Subsampling::k420;

  friend bool operator==(const JpegSettings&, const JpegSettings&) = default;
};

class JpegWriter {
 public:
  // Appends one JPEG file. The pixels are read in place, whatever their stride.
  void write(ImageView image, JpegSettings settings, ByteWriter& out);

 private:
  static void release(void* compressor);

  Handle<void, release> compressor_;
};

}  // namespace framewire::rfb
