#include "rfb/plain_decoders.hpp"

#include <turbojpeg.h>

#include <algorithm>

#include "base/handle.hpp"

namespace framewire::test {
namespace {

void require(bool holds, const char* rule) {
  if (!holds) throw ProtocolError(rule);
}

std::uint32_t rescale(std::uint32_t value, std::uint32_t from_max, std::uint32_t to_max) {
  return from_max == 0 ? 0 : (2 * value * to_max + from_max) / (2 * from_max);
}

template <typename Next>
void paint(MutableImageView to, Next next) {
  for (int y = 0; y < to.size.height; ++y) {
    for (int x = 0; x < to.size.width; ++x) to.row(y)[x] = next(x, y);
  }
}

void paint_packed(MutableImageView to, ByteReader& in, const std::vector<Pixel>& palette, int bits) {
  std::uint8_t byte = 0;
  paint(to, [&](int x, int /*y*/) {
    if (x * bits % 8 == 0) byte = in.u8();
    return palette.at(byte >> (8 - bits - x * bits % 8) & ((1 << bits) - 1));
  });
}

int read_run_length(ByteReader& in) {
  for (int length = 1;; length += 255) {
    if (const int more = in.u8(); more < 255) return length + more;
  }
}

}  // namespace

Image as_seen(ImageView picture, const rfb::PixelFormat& format) {
  Image seen(picture.size);
  paint(seen.view(), [&](int x, int y) {
    Pixel colour = 0;
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t max = format.channels.at(i).max;
      colour = colour << 8 | rescale(rescale(picture.row(y)[x] >> (16 - 8 * i) & 255, 255, max), max, 255);
    }
    return colour;
  });
  return seen;
}

PlainDecoders::Inflater::Inflater() { require(inflateInit(&stream_) == Z_OK, "zlib must start"); }

std::vector<std::uint8_t> PlainDecoders::Inflater::inflate(ByteSpan packed, std::size_t most_bytes) {
  std::vector<std::uint8_t> plain(most_bytes + 1);
  stream_.next_in = packed.data();
  stream_.avail_in = static_cast<uInt>(packed.size());
  stream_.next_out = plain.data();
  stream_.avail_out = static_cast<uInt>(plain.size());
  require(::inflate(&stream_, Z_SYNC_FLUSH) == Z_OK, "a zlib stream must be sound and never end");
  require(stream_.avail_in == 0 && stream_.avail_out > 0, "a rectangle holds too much");
  plain.erase(plain.end() - stream_.avail_out, plain.end());
  return plain;
}

Pixel PlainDecoders::read_pixel(ByteReader& in) const {
  std::uint32_t value = 0;
  for (int shift = 0; shift < format.bits_per_pixel; shift += 8) {
    value |= std::uint32_t{in.u8()} << (format.big_endian ? format.bits_per_pixel - 8 - shift : shift);
  }
  Pixel colour = 0;
  for (const auto [max, shift] : format.channels) {
    colour = colour << 8 | rescale(value >> shift & max, max, 255);
    value &= ~(std::uint32_t{max} << shift);
  }
  require(value == 0, "a pixel's spare bits must be zero");
  return colour;
}

void PlainDecoders::read_raw(MutableImageView to) {
  ByteReader in = input_.read(area(to.size) * format.pixel_bytes());
  paint(to, [&](int, int) { return read_pixel(in); });
  ++seen["raw"];
}

bool PlainDecoders::has_tight_pixels() const {
  const auto [red, green, blue] = format.channels;
  return format.bits_per_pixel == 32 && format.depth == 24 && red.max == 255 && green.max == 255 &&
         blue.max == 255;
}

Pixel PlainDecoders::read_tight_pixel(ByteReader& in) const {
  return has_tight_pixels() ? in.u24() : read_pixel(in);
}

ByteSpan PlainDecoders::read_tight_block() {
  std::size_t length = 0;
  for (int shift = 0;; shift += 7) {
    const std::size_t byte = input_.read(1).u8();
    if (shift == 14 || byte < 128) return input_.take(length | byte << shift);
    length |= (byte - 128) << shift;
  }
}

std::vector<std::uint8_t> PlainDecoders::read_tight_data(std::size_t stream, std::size_t bytes) {
  if (bytes >= 12) return tight_streams_.at(stream).inflate(read_tight_block(), bytes);
  ++seen["tight short"];
  const ByteSpan plain = input_.take(bytes);
  return {plain.begin(), plain.end()};
}

void PlainDecoders::read_jpeg(MutableImageView to) {
  require(format.bits_per_pixel > 8, "JPEG needs 16 or 32 bits");
  const ByteSpan jpeg = read_tight_block();
  last_jpeg.assign(jpeg.begin(), jpeg.end());
  const Handle<void, tjDestroy> decoder(tjInitDecompress());
  Size size;
  int ignored = 0;
  tjDecompressHeader3(decoder.get(), jpeg.data(), jpeg.size(), &size.width, &size.height, &ignored, &ignored);
  require(size == to.size, "a JPEG must have its rectangle's size");
  require(tjDecompress2(decoder.get(), jpeg.data(), jpeg.size(), reinterpret_cast<std::uint8_t*>(to.data),
                        size.width, static_cast<int>(to.stride_bytes()), size.height, TJPF_BGRX, 0) == 0,
          "a JPEG must be sound");
  ++seen["tight jpeg"];
}

void PlainDecoders::read_tight(MutableImageView to) {
  require(to.size.width <= 2048, "a Tight rectangle is at most 2048 wide");
  const std::size_t pixel_bytes = has_tight_pixels() ? 3 : format.pixel_bytes();
  const unsigned control = input_.read(1).u8();
  for (std::size_t stream = 0; stream < 4; ++stream) {
    if ((control >> stream & 1) != 0) tight_streams_.at(stream).reset();
  }
  const unsigned kind = control >> 4;
  if (kind == 9) return read_jpeg(to);
  if (kind == 8) {
    ++seen["tight fill"];
    ByteReader in = input_.read(pixel_bytes);
    return fill_pixels(to, read_tight_pixel(in));
  }
  require(kind < 8, "Tight has no such kind");
  if (kind < 4) {
    ++seen["tight pixels"];
    const auto plain = read_tight_data(kind, area(to.size) * pixel_bytes);
    ByteReader in(plain);
    return paint(to, [&](int, int) { return read_tight_pixel(in); });
  }

  require(input_.read(1).u8() == 1, "only the palette filter works with every viewer");
  std::vector<Pixel> palette(input_.read(1).u8() + 1);
  require(palette.size() >= 2, "a palette has two colours or more");
  ByteReader colours = input_.read(palette.size() * pixel_bytes);
  for (Pixel& colour : palette) colour = read_tight_pixel(colours);
  const int bits = palette.size() == 2 ? 1 : 8;
  ++seen[bits == 1 ? "tight mono" : "tight palette"];
  const auto plain = read_tight_data(kind - 4, area(Size{ceil_div(to.size.width * bits, 8), to.size.height}));
  ByteReader in(plain);
  paint_packed(to, in, palette, bits);
}

Pixel PlainDecoders::read_zrle_pixel(ByteReader& in) const {
  std::uint32_t used = 0;
  for (const auto [max, shift] : format.channels) used |= std::uint32_t{max} << shift;
  const bool in_low_three = used < 1 << 24;
  const bool in_high_three = used % 256 == 0;
  if (format.bits_per_pixel != 32 || !(in_low_three || in_high_three)) return read_pixel(in);

  std::array<std::uint8_t, 4> whole{};
  const bool first_three = format.big_endian ? in_high_three : in_low_three;
  std::ranges::copy(in.bytes(3), whole.begin() + (first_three ? 0 : 1));
  ByteReader padded(whole);
  return read_pixel(padded);
}

void PlainDecoders::read_zrle_tile(ByteReader& in, MutableImageView tile) {
  const int kind = in.u8();
  require(kind <= 16 || (kind >= 128 && kind != 129), "ZRLE has no such kind");
  std::vector<Pixel> palette(kind % 128);
  for (Pixel& colour : palette) colour = read_zrle_pixel(in);

  if (kind == 0) {
    ++seen["zrle pixels"];
    return paint(tile, [&](int, int) { return read_zrle_pixel(in); });
  }
  if (kind == 1) {
    ++seen["zrle fill"];
    return fill_pixels(tile, palette[0]);
  }
  if (kind <= 16) {
    const int bits = kind == 2 ? 1 : kind <= 4 ? 2 : 4;
    ++seen["zrle packed " + std::to_string(bits)];
    return paint_packed(tile, in, palette, bits);
  }

  ++seen[palette.empty() ? "zrle runs" : "zrle palette runs"];
  Pixel colour = 0;
  int left = 0;
  paint(tile, [&](int, int) {
    if (left == 0) {
      const int index = palette.empty() ? 128 : in.u8();
      colour = palette.empty() ? read_zrle_pixel(in) : palette.at(index % 128);
      left = index >= 128 ? read_run_length(in) : 1;
    }
    --left;
    return colour;
  });
  require(left == 0, "a run must end with its tile");
}

void PlainDecoders::read_zrle(MutableImageView to) {
  const std::size_t tiles = area(Size{ceil_div(to.size.width, 64), ceil_div(to.size.height, 64)});
  const auto plain =
      zrle_stream_.inflate(input_.take(input_.read(4).u32()), area(to.size) * format.pixel_bytes() + tiles);
  ByteReader in(plain);
  for_each_piece(to.bounds(), {64, 64}, [&](Rect tile) { read_zrle_tile(in, to.crop(tile)); });
  require(in.remaining() == 0, "nothing follows the last tile");
}

}  // namespace framewire::test
