#pragma once

#include "base/bytes.hpp"
#include "base/handle.hpp"

struct z_stream_s;

namespace framewire::rfb {

// A zlib stream starts with these two bytes. RFB's streams never end, so they have no checksum.
inline constexpr std::uint16_t kZlibHeader = 0x7801;

// Writes deflate blocks that refer to nothing before them and end on a whole byte. Such blocks can continue
// any zlib stream in any order, which lets threads split an update and viewers share it.
class Deflater {
 public:
  static constexpr int kStore = 0;

  // `level` is kStore, or one of zlib's levels.
  void write(ByteSpan plain, int level, ByteWriter& out);

 private:
  static void release(z_stream_s* stream);
  void restart(int level);

  Handle<z_stream_s, release> stream_;
  int level_ = kStore;
};

}  // namespace framewire::rfb
