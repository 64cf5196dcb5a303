#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "image/image.hpp"

namespace framewire {

// With 128 bits, a collision between different pixels is less likely than a fault in the memory.
using Hash = std::array<std::uint64_t, 2>;

Hash hash_pixels(std::span<const Pixel> pixels);

}  // namespace framewire
