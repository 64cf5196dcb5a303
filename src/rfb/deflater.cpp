#include "rfb/deflater.hpp"

#include <new>

#define ZLIB_CONST
#include <zlib.h>

namespace framewire::rfb {
namespace {

// For fewer bytes than this, resetting zlib costs more than compressing could save.
constexpr std::size_t kWorthCompressingBytes = 64;
// deflateBound() leaves out the empty block that a flush adds.
constexpr std::size_t kFlushBytes = 16;

// Writes deflate's uncompressed blocks. Each starts with its length and the complement of that,
// little-endian.
void store(ByteSpan plain, ByteWriter& out) {
  while (!plain.empty()) {
    const std::size_t length = std::min<std::size_t>(plain.size(), 0xffff);
    out.u8(0).u8(length).u8(length >> 8).u8(~length).u8(~length >> 8).bytes(plain.first(length));
    plain = plain.subspan(length);
  }
}

}  // namespace

void Deflater::write(ByteSpan plain, int level, ByteWriter& out) {
  if (level == kStore || plain.size() < kWorthCompressingBytes) return store(plain, out);
  restart(level);
  stream_->next_in = plain.data();
  stream_->avail_in = static_cast<uInt>(plain.size());
  stream_->avail_out = static_cast<uInt>(deflateBound(stream_.get(), stream_->avail_in) + kFlushBytes);
  stream_->next_out = out.extend(stream_->avail_out);
  if (deflate(stream_.get(), Z_SYNC_FLUSH) != Z_OK || stream_->avail_out == 0) throw Error("zlib failed");
  out.truncate(out.size() - stream_->avail_out);
}

void Deflater::restart(int level) {
  if (level == level_) {
    deflateReset(stream_.get());
    return;
  }
  constexpr int kNoHeader = -MAX_WBITS;
  constexpr int kUsualMemory = 8;
  auto stream = std::make_unique<z_stream>();
  if (deflateInit2(stream.get(), level, Z_DEFLATED, kNoHeader, kUsualMemory, Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  stream_.reset(stream.release());
  level_ = level;
}

void Deflater::release(z_stream* stream) { deflateEnd(std::unique_ptr<z_stream>(stream).get()); }

}  // namespace framewire::rfb
