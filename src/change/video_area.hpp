#pragma once

#include "change/busy_tiles.hpp"
#include "change/changes.hpp"
#include "change/still_tiles.hpp"

namespace framewire {

// Decides where video plays: a few rectangles, less the tiles in them that stand still. Nothing else in
// framewire keeps track of that. While a video plays, all of it counts as changed, and only samples of its
// pixels are read. The area must see every picture of one stream, in order.
class VideoArea {
 public:
  struct Frame {
    ImageView before;
    ImageView after;
    TimePoint time;
    bool is_compared = false;  // a GPU has compared the pictures, so all that is suspect has changed
  };

  struct Playing {
    Region compared;  // the suspect pixels that lie in a video, and need no further comparing
    Region dirty;     // those of them that may have changed
    Region video;     // all of each video that has a new frame, whether suspect or not
  };

  // Whole tiles that hold the videos, with room for their edges.
  Region surroundings() const;

  // `suspect` covers all that differs between the frame's pictures. `excluded` is never taken for video.
  Playing play(const Frame& frame, const Region& suspect, const Region& excluded);
  // After play(), with all of the frame's changes: takes in what has become busy, and drops what has moved or
  // stands still. Returns the videos that start with this frame, if none was known before.
  Region learn(const Frame& frame, const Changes& changes, const Region& excluded);

 private:
  struct Video {
    Region tiles;
    Rect box;     // ends at the video's own edges, which need not be those of tiles
    Region area;  // what lies in both the tiles and the box, and the box's slivers of neighbouring tiles
    Region last_changes_around;  // beside the video's last frame
    TimePoint stops_at;
  };
  using Videos = SmallList<Video, 2>;

  Region all_tiles() const;
  Region dense_boxes() const;
  void regroup(const Region& tiles, const Region& joined, TimePoint now);
  static void fit_edges(Video& video, const Region& changed, Size picture);

  Videos videos_;
  BusyTiles busy_tiles_;
  StillTiles still_tiles_;
  unsigned frames_ = 0;
};

}  // namespace framewire
