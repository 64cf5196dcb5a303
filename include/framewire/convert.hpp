#pragma once

#include <cstddef>
#include <cstdint>

#include "framewire/geometry.hpp"

namespace framewire {

/// The bytes of a pixel, in their order. A fourth byte is ignored when it is read, and written as 255.
enum class PixelLayout {
  kBgra,  ///< As a Frame and a Canvas have them.
  kRgba,
  kBgr,
  kRgb,
  kGrey,  ///< With BT.601's weights, as OpenCV and Pillow make it.
};

/// Copies rows of pixels into another layout, with SIMD. `from` and `to` must not overlap. Throws UsageError
/// for an impossible size or layout, or a stride that is shorter than a row.
void convert_pixels(const std::uint8_t* from, std::ptrdiff_t from_stride_bytes, PixelLayout from_layout,
                    std::uint8_t* to, std::ptrdiff_t to_stride_bytes, PixelLayout to_layout, Size size);

}  // namespace framewire
