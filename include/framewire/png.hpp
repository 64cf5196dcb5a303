#pragma once

#include <cstdint>
#include <vector>

#include "framewire/frame.hpp"

namespace framewire {

/// Returns the bytes of a PNG file with the frame's exact colours and no alpha. It favours speed over size.
/// Throws UsageError for a frame without pixels. Thread-safe.
std::vector<std::uint8_t> encode_png(const Frame& frame);

}  // namespace framewire
