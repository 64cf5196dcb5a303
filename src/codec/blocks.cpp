#include "codec/blocks.hpp"

#include <new>

namespace framewire::codec {

void BlockWriter::write(ByteSpan plain, ByteWriter& out) {
  constexpr int kZstdLevel = 1;
  // Starting zstd takes longer than a speck is worth.
  constexpr std::size_t kLeastCompressedBytes = 48;
  if (plain.size() < kLeastCompressedBytes) {
    out.bytes(plain);
    return;
  }
  if (!zstd_) zstd_.reset(ZSTD_createCCtx());
  if (!zstd_) throw std::bad_alloc();
  const std::size_t start = out.size();
  const std::size_t room = ZSTD_compressBound(plain.size());
  const std::size_t packed =
      ZSTD_compressCCtx(zstd_.get(), out.extend(room), room, plain.data(), plain.size(), kZstdLevel);
  const bool is_shorter = ZSTD_isError(packed) == 0 && packed < plain.size();
  out.truncate(start + (is_shorter ? packed : 0));
  if (!is_shorter) out.bytes(plain);
}

ByteSpan BlockReader::read(ByteSpan block, std::size_t plain_bytes) {
  if (block.size() == plain_bytes) return block;
  if (!zstd_) zstd_.reset(ZSTD_createDCtx());
  if (!zstd_) throw std::bad_alloc();
  plain_.clear();
  if (ZSTD_decompressDCtx(zstd_.get(), plain_.extend(plain_bytes), plain_bytes, block.data(), block.size()) !=
      plain_bytes) {
    throw ProtocolError("a compressed block is damaged");
  }
  return plain_.span();
}

}  // namespace framewire::codec
