#pragma once

#include <memory>

#include "encode/picture_encoder.hpp"
#include "encode/shared_work.hpp"
#include "rfb/encoding_settings.hpp"

namespace framewire::rfb {

// What a viewer has asked for. Encoders keep a reference, and follow its changes.
struct Preferences {
  EncodingSettings settings;
  PixelConverter converter;
};

// Raw, Tight or ZRLE, each with CopyRect for the job's moves.
std::unique_ptr<PictureEncoder> make_standard_encoder(Encoding encoding, const Preferences& preferences,
                                                      SharedWork& shared);

}  // namespace framewire::rfb
