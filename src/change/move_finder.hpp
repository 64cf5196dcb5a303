#pragma once

#include <optional>
#include <span>

#include "change/changes.hpp"
#include "change/row_hashes.hpp"

namespace framewire {

// Finds true damage, and explains it as scrolled or dragged pixels where it can. Every shift that it reports
// has been compared whole, by pixels or by the hashes of rows. It must see every picture of one stream, in
// order.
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

  Changes continue_move(ImageView before, ImageView after, const Region& suspect);
  std::optional<Point> next_shift(ImageView before, ImageView after, const Region& pane) const;
  void remember_moves(const ShiftList& shifts);
  Region compare(ImageView before, ImageView after, const Region& suspect) const;
  int barren_frames(Rect box) const;

  OffsetList last_shifts_;
  Rect last_moved_;  // by the first of them
  bool scrolls_whole_rows_ = false;
  RowHashes row_hashes_;
  BarrenList barren_;
};

}  // namespace framewire
