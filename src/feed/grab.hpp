#pragma once

#include <memory>
#include <optional>

#include "base/time.hpp"
#include "change/changes.hpp"
#include "feed/analysis.hpp"
#include "feed/buffer_pool.hpp"
#include "framewire/frame.hpp"

namespace framewire {

// One picture from a source.
struct Grab {
  // The whole target, upright, cropped to the region and without our cursor. A source may scale it to
  // output_size(); otherwise that is done for it.
  ImageView pixels;
  // If set, `pixels` is buffer->pixels and becomes the frame with no copy. The cursor is painted into it and
  // added to its stale region. If null, `pixels` is only borrowed until the source's next call.
  std::shared_ptr<Buffer> buffer;
  // Covers all of `pixels` that changed since the last grab. It is ignored for the first grab, and after a
  // change of size. When only the cursor changed, it is empty and `pixels` is the same picture again.
  Region damage;
  // Offsets that the OS says pixels moved by: only guesses, and their destinations are in `damage` too.
  OffsetList move_hints;

  // The size before any scaling, if the source scaled. The cursor's position is in these unscaled pixels.
  std::optional<Size> unscaled_size;
  Cursor cursor;
  // When the OS presented the picture or, failing that, when reading it back began.
  TimePoint time;
  // Null unless a GPU has analysed `pixels`. The analysis lasts as the pixels do, and the pipeline may
  // change it.
  Analysis* analysis = nullptr;
};

}  // namespace framewire
