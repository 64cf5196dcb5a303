#pragma once

#define ZLIB_CONST
#include <zlib.h>

#include <array>
#include <map>
#include <string>
#include <vector>

#include "receiver/read_buffer.hpp"
#include "rfb/pixel_format.hpp"

namespace framewire::test {

// What a viewer with this format can show of a picture.
Image as_seen(ImageView picture, const rfb::PixelFormat& format);

// Raw, Tight and ZRLE, written from the specification for clarity and sharing no code with the encoders. They
// throw ProtocolError for anything that a strict viewer could refuse.
class PlainDecoders {
 public:
  explicit PlainDecoders(ReadBuffer& input) : input_(input) {}

  void read_raw(MutableImageView to);
  void read_tight(MutableImageView to);
  void read_zrle(MutableImageView to);

  rfb::PixelFormat format;
  // How often each kind of coding came, such as "tight fill".
  std::map<std::string, int> seen;
  std::vector<std::uint8_t> last_jpeg;

 private:
  class Inflater {
   public:
    Inflater();
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    void reset() { inflateReset(&stream_); }
    std::vector<std::uint8_t> inflate(ByteSpan packed, std::size_t most_bytes);

   private:
    z_stream stream_{};
  };

  Pixel read_pixel(ByteReader& in) const;
  bool has_tight_pixels() const;
  Pixel read_tight_pixel(ByteReader& in) const;
  ByteSpan read_tight_block();
  std::vector<std::uint8_t> read_tight_data(std::size_t stream, std::size_t bytes);
  void read_jpeg(MutableImageView to);
  Pixel read_zrle_pixel(ByteReader& in) const;
  void read_zrle_tile(ByteReader& in, MutableImageView tile);

  ReadBuffer& input_;
  std::array<Inflater, 4> tight_streams_;
  Inflater zrle_stream_;
};

}  // namespace framewire::test
