#pragma once

#include <array>

#include "base/bytes.hpp"
#include "image/geometry.hpp"

// Motion's bytes are quick to write and read, but hide their statistics from a compressor. Here they are
// turned into symbols of one byte, sorted into streams of like symbols, which a Huffman code then packs into
// about half of Motion's size. docs/protocol.md is the specification.
namespace framewire::codec {

inline constexpr std::size_t kSymbolStreams = 29;

using SymbolWriters = std::array<ByteWriter, kSymbolStreams>;
using SymbolReaders = std::span<ByteReader, kSymbolStreams>;

// `strips` is a Motion body after its two steps. A block's mean is rounded to `mean_step`, which is 1 or 2,
// and all else is kept exactly. Returns the most bytes that symbols_to_strips() can make of them.
std::size_t strips_to_symbols(ByteSpan strips, int mean_step, SymbolWriters& symbols);
// Appends the strips of a piece of this width. Throws ProtocolError.
void symbols_to_strips(SymbolReaders symbols, int width, int mean_step, ByteWriter& out);

}  // namespace framewire::codec
