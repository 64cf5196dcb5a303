#pragma once

#include "codec/blocks.hpp"
#include "codec/format.hpp"
#include "motion/symbols.hpp"

// The Compressed command, which holds all other commands of an update. It halves Motion's bytes, for a little
// more time than they took to encode.
namespace framewire::codec {

class Compressor {
 public:
  // Replaces the commands that `out` holds from `start` on with one Compressed command, if that is shorter.
  void compress(ByteWriter& out, std::size_t start, Size picture);

 private:
  BlockWriter blocks_;
  ByteWriter commands_;  // without the strips of Motion
  SymbolWriters symbols_;
  ByteWriter compressed_;
};

class Decompressor {
 public:
  // Returns the commands that a Compressed command holds, which last until the next call. Any other commands
  // come back as they are. Throws ProtocolError.
  ByteSpan commands_of(ByteSpan update, Size picture);

 private:
  BlockReader blocks_;
  ByteWriter streams_;
  ByteWriter commands_;
};

}  // namespace framewire::codec
