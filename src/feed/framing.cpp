#include "feed/framing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "framewire/error.hpp"
#include "image/geometry.hpp"

namespace framewire {
namespace {

// A side of 0 is worked out from the other side, in the proportions of `shape`.
Size in_proportion(Size size, Size shape) {
  const auto follow = [](double side) { return static_cast<int>(std::clamp(std::round(side), 1.0, 1e9)); };
  if (size.width == 0) return {follow(1.0 * size.height * shape.width / shape.height), size.height};
  if (size.height == 0) return {size.width, follow(1.0 * size.width * shape.height / shape.width)};
  return size;
}

}  // namespace

void Framing::validate() const {
  if (!(scale > 0 && scale <= kMaxSide)) {
    throw UsageError(fmt::format("the scale must be a factor above 0, such as 0.5, not {}", scale));
  }
  if (size && !is_valid(in_proportion(*size, {1, 1}))) {
    throw UsageError(
        fmt::format("cannot scale to {}x{}: a picture has {}", size->width, size->height, kSizeLimits));
  }
  if (region) {
    if (!is_valid(region->size())) {
      throw UsageError(fmt::format("the region cannot be {}x{}: a picture has {}", region->width,
                                   region->height, kSizeLimits));
    }
    if (std::min(region->x, region->y) < 0 || std::max(region->x, region->y) > 4 * kMaxSide) {
      throw UsageError(
          fmt::format("the region cannot start at {},{}: it counts from the top-left corner of "
                      "the monitor or window",
                      region->x, region->y));
    }
  }
}

Rect Framing::region_in(Size screen, std::string_view noun) const {
  const Rect part = region.value_or(rect_of(screen));
  if (!contains(rect_of(screen), part)) {
    throw Error(ErrorCode::kNoTarget,
                fmt::format("the region {}x{}+{}+{} does not fit inside the {}x{} {}", part.width,
                            part.height, part.x, part.y, screen.width, screen.height, noun));
  }
  if (!is_valid(part.size())) {
    throw Error(ErrorCode::kNoTarget, fmt::format("cannot capture {}x{}: a picture has {}; choose a region",
                                                  part.width, part.height, kSizeLimits));
  }
  return part;
}

Size Framing::scaled(Size unscaled) const {
  const auto scaled_side = [&](int side) { return std::max(1, static_cast<int>(std::lround(side * scale))); };
  const Size result =
      size ? in_proportion(*size, unscaled) : Size{scaled_side(unscaled.width), scaled_side(unscaled.height)};
  if (!is_valid(result)) {
    throw Error(ErrorCode::kNoTarget, fmt::format("scaling gives {}x{}, but a picture has {}", result.width,
                                                  result.height, kSizeLimits));
  }
  return result;
}

}  // namespace framewire
