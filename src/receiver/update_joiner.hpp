#pragma once

#include "image/geometry.hpp"
#include "rfb/extension_messages.hpp"

namespace framewire {

// Joins the parts of an update. It refuses more bytes than any update of the screen can have, so that a
// server cannot exhaust the viewer's memory.
class UpdateJoiner {
 public:
  // Returns the whole update when given its last part. The bytes stay valid until the next call. Throws
  // ProtocolError.
  std::optional<ByteSpan> add(const rfb::UpdatePart& part, Size screen);

 private:
  ByteWriter joined_;
  bool is_whole_ = false;
};

}  // namespace framewire
