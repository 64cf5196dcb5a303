#pragma once

#include "base/bytes.hpp"
#include "image/geometry.hpp"

// A rectangle on the wire: x, y, width and height, in two bytes each.
namespace framewire {

inline ByteWriter& write_rect(ByteWriter& out, Rect rect) {
  return out.u16(rect.x).u16(rect.y).u16(rect.width).u16(rect.height);
}

inline Rect read_rect(ByteReader& in) { return {in.u16(), in.u16(), in.u16(), in.u16()}; }

}  // namespace framewire
