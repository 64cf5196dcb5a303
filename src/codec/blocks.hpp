#pragma once

#include <zstd.h>

#include "base/bytes.hpp"
#include "base/handle.hpp"

// A block is some bytes as they are if it has exactly their length, and otherwise one zstd frame of them.
namespace framewire::codec {

class BlockWriter {
 public:
  void write(ByteSpan plain, ByteWriter& out);

 private:
  Handle<ZSTD_CCtx, ZSTD_freeCCtx> zstd_;  // made when first needed
};

class BlockReader {
 public:
  // The result lasts until the next call, and no longer than `block`. Throws ProtocolError.
  ByteSpan read(ByteSpan block, std::size_t plain_bytes);

 private:
  Handle<ZSTD_DCtx, ZSTD_freeDCtx> zstd_;  // made when first needed
  ByteWriter plain_;
};

}  // namespace framewire::codec
