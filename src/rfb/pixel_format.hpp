#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "base/bytes.hpp"
#include "image/image.hpp"

namespace framewire::rfb {

// A true-colour format. The default is that of our own pixels.
struct PixelFormat {
  struct Channel {
    std::uint16_t max = 255;
    std::uint8_t shift = 0;

    friend bool operator==(const Channel&, const Channel&) = default;
  };

  std::uint8_t bits_per_pixel = 32;
  std::uint8_t depth = 24;
  bool big_endian = false;
  std::array<Channel, 3> channels{{{255, 16}, {255, 8}, {255, 0}}};  // red, green, blue

  // Throws ProtocolError for a colour map or an impossible format.
  static PixelFormat read(ByteReader& in);
  void write(ByteWriter& out) const;

  std::size_t pixel_bytes() const { return bits_per_pixel / 8; }

  friend bool operator==(const PixelFormat&, const PixelFormat&) = default;
};

// Tight and ZRLE each have a rule for leaving out the unused byte of a 32-bit pixel.
enum class Packing { kWhole, kTight, kZrle };

// Turns our pixels into a viewer's.
class PixelConverter {
 public:
  explicit PixelConverter(const PixelFormat& format = {}, Packing packing = Packing::kWhole);

  std::size_t pixel_bytes() const { return pixel_bytes_; }

  void write(std::span<const Pixel> pixels, ByteWriter& out) const;
  void write(ImageView image, ByteWriter& out) const;

 private:
  template <std::size_t kBytes>
  void convert(std::span<const Pixel> pixels, std::uint8_t* out) const;

  std::size_t pixel_bytes_;
  bool is_own_format_ = false;
  // Each channel's bits for each level, with the byte that is sent first lowest.
  std::array<std::array<std::uint32_t, 256>, 3> levels_{};
};

}  // namespace framewire::rfb
