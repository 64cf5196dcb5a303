#include "image/pixel_format.hpp"

#include <bit>
#include <cassert>
#include <cstring>

namespace framewire {
namespace {

static_assert(std::endian::native == std::endian::little);

// Extracts one colour channel from a packed pixel, and scales it to 256 levels in fixed point.
class Channel {
 public:
  explicit Channel(std::uint32_t mask)
      : shift_(mask ? std::countr_zero(mask) : 0),
        top_(mask >> shift_),
        scale_(top_ ? ((255U << kFractionBits) + top_ / 2) / top_ : 0) {}

  std::uint32_t level(std::uint32_t packed) const {
    return ((packed >> shift_ & top_) * scale_ + (1U << (kFractionBits - 1))) >> kFractionBits;
  }

 private:
  static constexpr int kFractionBits = 23;

  int shift_;
  std::uint32_t top_;
  std::uint32_t scale_;
};

template <typename Word>
std::uint32_t load_word(const std::uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

template <typename Load>
void unpack_rows(const PackedFormat& format, const std::uint8_t* from, std::ptrdiff_t stride_bytes,
                 MutableImageView to, Load load) {
  const Channel red(format.red_mask), green(format.green_mask), blue(format.blue_mask);
  for (int y = 0; y < to.size.height; ++y, from += stride_bytes) {
    Pixel* row = to.row(y);
    for (std::ptrdiff_t x = 0; x < to.size.width; ++x) {
      const std::uint32_t packed = load(from, x);
      row[x] = kOpaque | red.level(packed) << 16 | green.level(packed) << 8 | blue.level(packed);
    }
  }
}

}  // namespace

void unpack_pixels(const PackedFormat& format, const std::uint8_t* from, std::ptrdiff_t stride_bytes,
                   MutableImageView to) {
  const int bytes = format.bytes_per_pixel;
  assert(bytes >= 1 && bytes <= 4);
  const auto unpack = [&](auto load) { unpack_rows(format, from, stride_bytes, to, load); };
  if (format.native()) {
    for (int y = 0; y < to.size.height; ++y) {
      std::memcpy(to.row(y), from + y * stride_bytes, to.size.width * sizeof(Pixel));
    }
  } else if (!format.big_endian && bytes == 4) {
    unpack([](const std::uint8_t* row, std::ptrdiff_t x) { return load_word<std::uint32_t>(row + 4 * x); });
  } else if (!format.big_endian && bytes == 2) {
    unpack([](const std::uint8_t* row, std::ptrdiff_t x) { return load_word<std::uint16_t>(row + 2 * x); });
  } else {
    unpack([&](const std::uint8_t* row, std::ptrdiff_t x) {
      std::uint32_t packed = 0;
      for (int i = 0; i < bytes; ++i) {
        packed = packed << 8 | row[x * bytes + (format.big_endian ? i : bytes - 1 - i)];
      }
      return packed;
    });
  }
}

}  // namespace framewire
