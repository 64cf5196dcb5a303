#include "encode/palette.hpp"

#include <algorithm>

namespace framewire {
namespace {

// Most of a page is background, and a run of one colour needs only one look-up.
constexpr int kRunPx = 16;

bool is_flat(const Pixel* run) {
  Pixel differences = 0;
  for (int x = 0; x < kRunPx; ++x) differences |= run[x] ^ run[0];
  return differences == 0;
}

}  // namespace

bool Palette::build(ImageView piece, std::uint8_t* __restrict indices, std::size_t max_colours) {
  for (const std::uint16_t slot : std::span(slots_).first(count_)) keys_[slot] = 0;
  count_ = 0;

  const auto look_up = [&](Pixel pixel, std::uint8_t& index) {
    const Pixel key = pixel | kOpaque;
    std::size_t slot = key * 0x9e3779b1U >> (32 - kSlotBits);
    if (keys_[slot] != key && !find_or_add(key, slot, max_colours)) [[unlikely]]
      return false;
    index = indices_[slot];
    return true;
  };
  for (int y = 0; y < piece.size.height; ++y) {
    const Pixel* pixels = piece.row(y);
    const Pixel* const end = pixels + piece.size.width;
    for (; end - pixels >= kRunPx; pixels += kRunPx, indices += kRunPx) {
      if (is_flat(pixels)) {
        if (!look_up(*pixels, *indices)) return false;
        std::fill_n(indices, kRunPx, std::uint8_t{*indices});
        continue;
      }
      for (int x = 0; x < kRunPx; ++x) {
        if (!look_up(pixels[x], indices[x])) return false;
      }
    }
    while (pixels != end) {
      if (!look_up(*pixels++, *indices++)) return false;
    }
  }
  return true;
}

// Moves `slot` on to the key's own. Fails if there is no room for another colour.
bool Palette::find_or_add(Pixel key, std::size_t& slot, std::size_t max_colours) {
  while (keys_[slot] != key && keys_[slot] != 0) slot = (slot + 1) % keys_.size();
  if (keys_[slot] == key) return true;
  if (count_ == max_colours) return false;
  keys_[slot] = key;
  indices_[slot] = static_cast<std::uint8_t>(count_);
  slots_[count_] = static_cast<std::uint16_t>(slot);
  colours_[count_++] = key & kColourMask;
  return true;
}

}  // namespace framewire
