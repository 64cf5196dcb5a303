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

  // The first encoding in the list that we know, with the first request of each kind.
  static EncodingSettings asked_for(const SetEncodings& requested, const PixelFormat& format);
  // Gives way to the link and to the user's choice. `step` is that of Job.
  EncodingSettings at_step(int step) const;

  Packing packing() const;
  // Bytes that are equal for equal settings only.
  void write_key(ByteWriter& key) const;
};

}  // namespace framewire::rfb
