#pragma once

#include <optional>

#include "rfb/client_messages.hpp"
#include "rfb/jpeg.hpp"

namespace framewire::rfb {

// How a viewer's pieces are written: all that their bytes depend on, but for the pixels.
struct EncodingSettings {
  Encoding encoding = Encoding::kRaw;
  PixelFormat format;
  int zlib_level = 1;
  // zlib takes a fifth off a photo, in more time than a LAN needs to carry all of it.
  bool stores_photos = true;
  std::optional<JpegSettings> jpeg;

  // Takes the first known encoding in the viewer's list, and the first request for each setting.
  static EncodingSettings asked_for(const SetEncodings& requested, const PixelFormat& format);
  // Returns these settings with the quality lowered to a Job's `step`, which the link or the user has chosen.
  EncodingSettings at_step(int step) const;

  Packing packing() const;
  // Writes bytes that are equal only for equal settings, by which viewers can share their encoded pieces.
  void write_key(ByteWriter& key) const;
};

}  // namespace framewire::rfb
