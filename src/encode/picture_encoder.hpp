#pragma once

#include "base/bytes.hpp"
#include "encode/job.hpp"

namespace framewire {

// One encoding, for one viewer. It may keep state from update to update, so all that it writes must be sent.
class PictureEncoder {
 public:
  virtual ~PictureEncoder() = default;

  // Writes one whole update, and returns the area that it painted lossily.
  virtual Region encode(const Job& job, ByteWriter& out) = 0;
};

}  // namespace framewire
