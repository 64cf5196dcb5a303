#pragma once

#include "base/bytes.hpp"
#include "image/image.hpp"
#include "motion/step.hpp"

// The lossy codec for video and games: YCoCg 4:2:0, a 16-bit 8x8 DCT with one block in each vector lane, and
// bit packing instead of an entropy coder. The codec spends bytes to save CPU time.
namespace framewire::codec {

// `piece` is at most 64 rows high.
void encode_motion(ImageView piece, int step, ByteWriter& out);
// Throws ProtocolError.
void decode_motion(ByteSpan data, MutableImageView piece);

// These give the same bytes and pixels without SIMD. They are the tests' reference, and the fallback for
// other CPUs.
void encode_motion_plainly(ImageView piece, int step, ByteWriter& out);
void decode_motion_plainly(ByteSpan data, MutableImageView piece);

}  // namespace framewire::codec
