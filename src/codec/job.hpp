#pragma once

#include <cstdint>

#include "change/changes.hpp"
#include "image/image.hpp"

namespace framewire::codec {

// What one update must do for one viewer, in any encoding.
struct Job {
  ImageView picture;
  std::uint64_t sequence = 0;  // equal numbers mean equal pictures
  MoveList moves;              // in order, as in_order() gives them
  Region dirty;                // to paint after the moves
  Region refine;               // to paint too, and exactly
  Region lossy;                // where the viewer's picture is lossy now
  int step = 0;                // the quantiser for photos; 0 for no loss at all
};

}  // namespace framewire::codec
