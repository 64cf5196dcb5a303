#include "rfb/pixel_format.hpp"

#include <algorithm>
#include <bit>

namespace framewire::rfb {
namespace {

static_assert(std::endian::native == std::endian::little,
              "pixels are copied to the wire as they lie in memory");

std::uint32_t reversed(std::uint32_t value, std::size_t bytes) {
  std::uint32_t result = 0;
  for (std::size_t i = 0; i < bytes; ++i) result = result << 8 | (value >> 8 * i & 255);
  return result;
}

// Tight sends pixels of 8 bits a channel as red, green and blue, whatever their order in the format.
bool has_tight_pixels(const PixelFormat& format) {
  return format.bits_per_pixel == 32 && format.depth == 24 &&
         std::ranges::all_of(format.channels, [](PixelFormat::Channel each) { return each.max == 255; });
}

constexpr PixelFormat kRedGreenBlue{.channels = {{{255, 0}, {255, 8}, {255, 16}}}};

}  // namespace

PixelFormat PixelFormat::read(ByteReader& in) {
  PixelFormat format{.bits_per_pixel = in.u8(), .depth = in.u8(), .big_endian = in.u8() != 0};
  const bool true_colour = in.u8() != 0;
  for (Channel& channel : format.channels) channel.max = in.u16();
  for (Channel& channel : format.channels) channel.shift = in.u8();
  in.bytes(3);

  if (!true_colour) throw ProtocolError("it asks for a colour map; set the viewer to full colour");
  const bool fits = std::ranges::all_of(format.channels, [&](Channel channel) {
    return channel.shift + std::max<int>(1, std::bit_width(channel.max)) <= format.bits_per_pixel;
  });
  const int bits = format.bits_per_pixel;
  if ((bits != 8 && bits != 16 && bits != 32) || !fits) throw ProtocolError("its pixel format is impossible");
  return format;
}

void PixelFormat::write(ByteWriter& out) const {
  out.u8(bits_per_pixel).u8(depth).u8(big_endian ? 1 : 0).u8(1);
  for (const Channel channel : channels) out.u16(channel.max);
  for (const Channel channel : channels) out.u8(channel.shift);
  out.u24(0);
}

PixelConverter::PixelConverter(const PixelFormat& format, Packing packing)
    : pixel_bytes_(format.pixel_bytes()),
      is_own_format_(packing == Packing::kWhole && format == PixelFormat{}) {
  const bool tight = packing == Packing::kTight && has_tight_pixels(format);
  const PixelFormat& sent = tight ? kRedGreenBlue : format;
  std::uint32_t used_bits = 0;
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const auto [max, shift] = sent.channels[channel];
    for (std::uint32_t level = 0; level < 256; ++level) {
      const std::uint32_t bits = (level * max + 127) / 255 << shift;
      levels_[channel][level] = sent.big_endian ? reversed(bits, pixel_bytes_) : bits;
      used_bits |= levels_[channel][level];
    }
  }

  // The specification also asks for a depth of at most 24, but viewers that say 32 expect three bytes.
  const bool compact = tight || (packing == Packing::kZrle && pixel_bytes_ == 4);
  if (compact && used_bits >> 24 == 0) {
    pixel_bytes_ = 3;
  } else if (compact && (used_bits & 255) == 0) {
    pixel_bytes_ = 3;
    for (auto& levels : levels_) {
      for (std::uint32_t& bits : levels) bits >>= 8;
    }
  }
}

template <std::size_t kBytes>
void PixelConverter::convert(std::span<const Pixel> pixels, std::uint8_t* out) const {
  for (const Pixel pixel : pixels) {
    const std::uint32_t bits =
        levels_[0][pixel >> 16 & 255] | levels_[1][pixel >> 8 & 255] | levels_[2][pixel & 255];
    std::memcpy(std::exchange(out, out + kBytes), &bits, kBytes);
  }
}

void PixelConverter::write(std::span<const Pixel> pixels, ByteWriter& out) const {
  std::uint8_t* next = out.extend(pixels.size() * pixel_bytes_);
  if (pixel_bytes_ == 1) return convert<1>(pixels, next);
  if (pixel_bytes_ == 2) return convert<2>(pixels, next);
  if (pixel_bytes_ == 3) return convert<3>(pixels, next);
  if (!is_own_format_) return convert<4>(pixels, next);
  // The fourth byte may hold a window's alpha, or any leftover, which is not the viewer's to see.
  for (const Pixel pixel : pixels) {
    const Pixel colour = pixel & kColourMask;
    std::memcpy(std::exchange(next, next + sizeof colour), &colour, sizeof colour);
  }
}

void PixelConverter::write(ImageView image, ByteWriter& out) const {
  for (int y = 0; y < image.size.height; ++y) write(std::span(image.row(y), image.size.width), out);
}

}  // namespace framewire::rfb
