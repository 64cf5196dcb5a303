#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <cstdint>
#include <optional>
#include <vector>

#include "change/hash.hpp"

namespace framewire::codec {

// Hashes the size and the pixels of a tile of at most 64x64.
Hash hash_tile(ImageView tile);

// The server's record of what one viewer's cache holds.
class TileCache {
 public:
  std::optional<std::uint16_t> find(const Hash& hash);
  // Returns the slot in which the viewer must store the tile. A full cache evicts a tile that has not been
  // found lately, by the clock algorithm.
  std::uint16_t insert(const Hash& hash);

 private:
  struct Slot {
    Hash hash{};
    bool found_lately = false;
  };
  struct FirstWord {
    std::size_t operator()(const Hash& hash) const { return hash[0]; }
  };

  boost::unordered_flat_map<Hash, std::uint16_t, FirstWord> index_;
  std::vector<Slot> slots_;
  std::size_t hand_ = 0;  // the slot that was filled last
};

}  // namespace framewire::codec
