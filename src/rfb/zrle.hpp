#pragma once

#include "rfb/piece_job.hpp"

namespace framewire::rfb {

// Writes what follows a rectangle's header. A connection has one zlib stream for all its life, which its
// first ZRLE rectangle must open. All later rectangles may come in any order.
void write_zrle(const PieceJob& job, bool opens_stream, Scratch& scratch, ByteWriter& out);

}  // namespace framewire::rfb
