#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "image/image.hpp"

namespace framewire {

// Finds the colours of a piece, if it has few.
class Palette {
 public:
  static constexpr std::size_t kMaxColours = 256;

  // Writes one index for each pixel, row by row. Gives up at the first colour beyond `max_colours`.
  bool build(ImageView piece, std::uint8_t* indices, std::size_t max_colours = kMaxColours);

  // The colours in order of appearance, with the fourth byte zero.
  std::span<const Pixel> colours() const { return std::span(colours_).first(count_); }

 private:
  // The hash table is so sparse that a look-up almost never probes twice, and its branch is almost never
  // mispredicted.
  static constexpr int kSlotBits = 12;

  bool find_or_add(Pixel key, std::size_t& slot, std::size_t max_colours);

  // Each key holds a colour with the fourth byte set, or 0.
  std::array<Pixel, 1 << kSlotBits> keys_{};
  std::array<std::uint8_t, 1 << kSlotBits> indices_{};
  std::array<Pixel, kMaxColours> colours_{};
  std::array<std::uint16_t, kMaxColours> slots_{};
  std::size_t count_ = 0;
};

}  // namespace framewire
