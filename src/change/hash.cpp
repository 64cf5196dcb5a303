#include "change/hash.hpp"

#include <xxhash.h>
// Where xxHash was built with its dispatcher, this header makes XXH3_128bits use the CPU's widest vectors.
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#include <xxh_x86dispatch.h>
#endif

namespace framewire {

Hash hash_pixels(std::span<const Pixel> pixels) {
  const XXH128_hash_t hash = XXH3_128bits(pixels.data(), pixels.size_bytes());
  return {hash.low64, hash.high64};
}

}  // namespace framewire
