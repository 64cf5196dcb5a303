#pragma once

#include "image/image.hpp"

namespace framewire {

// Tracks the rectangles that stand still in a video, such as a game's HUD or a window over a film. These
// overlays must be compared exactly, or they would count as changed along with the video.
class Overlays {
 public:
  Region area() const;

  // Looks for more overlays that reach into `video`, and no further than `near_video`. Each call tries other
  // rows, and no more of them in a large video than in a small one.
  void search(ImageView before, ImageView after, const Region& video, const Region& near_video);
  // Forgets each overlay that has left `near_video`, or of which more than a quarter has changed. A plain
  // one goes with the first change at its rim, since it was only a wall of the game that has now slid on.
  void review(const Region& near_video, const Region& changed);

 private:
  static constexpr std::size_t kMaxOverlays = 24;

  struct Overlay {
    Rect rect;
    bool was_plain = false;  // it held no text or icon when it was found
  };

  SmallList<Overlay, kMaxOverlays> overlays_;
  int first_row_ = 0;
  int band_top_ = 0;  // of the next search, from the top of the video
};

}  // namespace framewire
