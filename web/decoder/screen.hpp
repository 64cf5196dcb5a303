#pragma once

#include <optional>

#include "codec/decoder.hpp"
#include "image/scale.hpp"

namespace framewire::web {

// One connection's picture, and a copy of it in the form and at the size that a canvas shows.
class Screen {
 public:
  // Returns room for the next update's commands.
  std::uint8_t* reserve(std::size_t size_bytes);
  // Applies the commands in that room, and returns whether the picture has changed. Throws ProtocolError.
  bool decode(Size size);

  // Brings shown() up to date, and returns where it has changed. The region lasts until the next call.
  const Region& render(Size shown_size);
  // The bytes of each pixel are red, green, blue and an opaque alpha.
  ImageView shown() const { return shown_.view(); }

 private:
  Workers workers_;
  codec::Decoder decoder_{workers_};
  ByteWriter commands_;
  Image picture_;
  Region damage_;  // since the last render()
  std::optional<Scaler> scaler_;
  Image shown_;
  Region rendered_;
};

}  // namespace framewire::web
