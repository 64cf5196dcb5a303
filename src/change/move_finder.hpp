#pragma once

#include <span>

#include "change/changes.hpp"
#include "image/image.hpp"

namespace framewire {

// Finds true damage, and explains it as scrolled or dragged pixels where it can. Every shift that it reports
// has been compared pixel by pixel. It expects the pictures of one stream in order, and guesses from the last
// one.
class MoveFinder {
 public:
  // `suspect` covers all that differs between the two pictures, which have the same size.
  Changes find(ImageView before, ImageView after, const Region& suspect, std::span<const Point> hints = {});

 private:
  // An area in which searching keeps failing, such as a video.
  struct Barren {
    Rect box;
    int frames = 0;
    bool solid = false;  // nearly all of it changed
  };
  using BarrenList = SmallList<Barren, 16>;

  Changes continue_move(ImageView before, ImageView after, const Region& suspect) const;
  Region compare(ImageView before, ImageView after, const Region& suspect) const;
  int barren_frames(Rect box) const;

  OffsetList last_shifts_;
  Rect last_moved_;  // by the first of them
  BarrenList barren_;
};

}  // namespace framewire
