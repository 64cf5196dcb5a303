#pragma once

#include <vector>

#include "base/bytes.hpp"

namespace framewire {

// Cuts an update that would fill the link for long into parts, so that sound can go between them.
class UpdateSplitter {
 public:
  // If the update that `out` holds from `start` on is that long, replaces it with its first part.
  void split_if_long(ByteWriter& out, std::size_t start, double link_bytes_per_second);
  bool has_parts() const { return !rest_.empty(); }
  void write_part(ByteWriter& out, double link_bytes_per_second);

 private:
  std::vector<std::uint8_t> update_;
  ByteSpan rest_;
};

}  // namespace framewire
