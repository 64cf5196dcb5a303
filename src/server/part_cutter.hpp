#pragma once

#include "base/bytes.hpp"

namespace framewire {

// Holds the bytes of an update that would fill the link for long, and writes them as UpdatePart messages, so
// that more urgent messages can go between the parts.
class PartCutter {
 public:
  static bool is_worth_cutting(std::size_t update_bytes, double link_bytes_per_second);

  bool has_bytes() const { return written_bytes_ < bytes_.size(); }
  // Where to put the update's next bytes, once all earlier ones are written.
  ByteWriter& refill();
  // `more_follow` says that the update goes on after the bytes that the cutter holds.
  void write_part(double link_bytes_per_second, bool more_follow, ByteWriter& out);

 private:
  ByteWriter bytes_;
  std::size_t written_bytes_ = 0;
};

}  // namespace framewire
