#pragma once

#include "rfb/piece_job.hpp"

namespace framewire::rfb {

// Tight allows no wider rectangle, and at this height even noise fits its 22-bit lengths.
inline constexpr Size kLargestTightPiece{2048, 256};

// Writes what follows a rectangle's header: a fill, a palette, whole pixels, or JPEG for a lossy piece.
// `number` picks one of the four zlib streams, which the piece restarts, so a viewer can decode pieces with
// neighbouring numbers side by side.
void write_tight(const PieceJob& job, std::size_t number, Scratch& scratch, ByteWriter& out);

}  // namespace framewire::rfb
