#pragma once

#include "change/move_finder.hpp"
#include "change/overlays.hpp"
#include "change/video_area.hpp"

namespace framewire {

// Finds what really changed between two pictures, what only moved, and where video plays. The finder must see
// every picture of one stream, in order.
class ChangeFinder {
 public:
  struct Request {
    ImageView before;
    ImageView after;  // of the same size
    Region damage;    // covers all that differs
    TimePoint time;
    bool moves = true;  // whether to look for moves
    std::span<const Point> move_hints;
    bool is_compared = false;  // a GPU has narrowed the damage to the tiles that differ
  };

  Changes find(const Request& request);

 private:
  VideoArea video_area_;
  Overlays overlays_;
  MoveFinder move_finder_;
  unsigned video_frames_ = 0;  // since there was no video
};

}  // namespace framewire
