#pragma once

#include <cstdint>
#include <memory>

#include "base/time.hpp"
#include "change/changes.hpp"
#include "feed/analysis.hpp"
#include "framewire/frame.hpp"
#include "image/image.hpp"

namespace framewire {

// A frame inside the library. All consumers share its pixels, which never change.
struct Picture {
  ImageView pixels;
  std::shared_ptr<const void> lease;  // keeps the pixels alive and untouched
  Cursor cursor;
  TimePoint time;
  const Analysis* analysis = nullptr;  // if a GPU made one; the lease keeps the analysis alive too
  // Set by the hub, from 1. No two pictures of a feed have the same, so viewers share encoded bytes by it.
  std::uint64_t sequence = 0;
  // Set by the hub: the least time between two pictures that the producer means to keep.
  Duration period{};
  // The screen has not changed since the picture before, whose lossy pixels have only become exact.
  bool only_refines = false;
  // Set by the hub: how many of the feed's pictures, up to this one, did more than refine.
  std::uint64_t change_count = 0;
};

// The newest picture, with all that changed since the picture that the same consumer took before.
struct Delivery {
  Picture picture;
  Changes changes;
  std::uint64_t skipped = 0;
};

}  // namespace framewire
