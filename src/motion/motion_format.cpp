#include "motion/motion_format.hpp"

#include <algorithm>
#include <cassert>

#include "motion/motion.hpp"

namespace framewire::codec {

Quantiser::Quantiser(int step) {
  assert(step >= kFinestStep && step <= kCoarsestStep);
  // 256 times the gain of the transform at each frequency.
  constexpr std::array<int, 8> kGain{256, 355, 334, 301, 256, 201, 139, 71};
  for (int i = 0; i < 64; ++i) {
    const int v = i / 8;
    const int u = i % 8;
    // A block's mean always gets the finest step, since errors there show as bands.
    const int scaled = std::max(5, ((i == 0 ? kFinestStep : step) * kGain[v] * kGain[u] + 8192) >> 14);
    multiplier[i] = static_cast<std::int16_t>(scaled);
    reciprocal[i] = static_cast<std::int16_t>(131072 / scaled);
    // A lone 1 costs a whole entry, so at high frequencies and coarse steps a coefficient must be larger to
    // round up to 1.
    const int dead_zone =
        step == kFinestStep ? (u + v > 2 ? 1 : 0) : (u + v > 0 ? 1 : 0) + (u + v > 4 ? 1 : 0);
    rounding[i] = static_cast<std::int16_t>(4 - dead_zone);
  }
}

Quantisers write_steps(int step, ByteWriter& out) {
  out.u8(step).u8(chroma_step(step));
  return {Quantiser(step), Quantiser(chroma_step(step))};
}

Quantisers read_steps(ByteReader& in) {
  const auto read = [&] {
    const int step = in.u8();
    if (step < kFinestStep || step > kCoarsestStep)
      throw ProtocolError("a motion piece has an impossible step");
    return Quantiser(step);
  };
  return {read(), read()};
}

void pad_tile(ImageView part, MutableImageView whole) {
  const auto [width, height] = part.size;
  for (int y = 0; y < kTileSide; ++y) {
    const Pixel* row = part.row(std::min(y, height - 1));
    std::fill_n(std::copy_n(row, width, whole.row(y)), kTileSide - width, row[width - 1]);
  }
}

}  // namespace framewire::codec
