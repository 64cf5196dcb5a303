#pragma once

#include <array>
#include <optional>
#include <span>

#include "change/changes.hpp"
#include "change/row_hashes.hpp"

namespace framewire {

// Explains changes as scrolled or dragged pixels. Every shift that is reported has been verified in full, by
// comparing pixels or the hashes of rows. For each picture of a stream, call follow(), then any searches, and
// then remember().
//
// The "pane" is the rectangle in which the last scroll or drag took place.
class MoveFinder {
 public:
  // Checks whether the last scroll or drag goes on. Verifying that move first spares the plain comparison of
  // all that the move covers. The rest of `damage` is returned as dirty, without having been compared.
  Changes follow(ImageView before, ImageView after, const Region& damage);
  // Turns dirty pixels of `changes` into shifts, searching everywhere but in `skipped`. `hints` are offsets
  // that the OS has reported.
  void search(ImageView before, ImageView after, const Region& skipped, std::span<const Point> hints,
              Changes& changes) const;
  // As search(), but looks for one solid rectangle that moves over or within `video`. Each call samples other
  // places.
  void search_video(ImageView before, ImageView after, const Region& video, Changes& changes);
  // Notes the picture's final shifts and pane, for the next call of follow().
  void remember(const Changes& changes);

  // The pane is empty once something other than a move has changed much of it.
  Rect pane() const { return pane_; }

 private:
  enum Strip { kLeftMargin, kPane, kRightMargin, kStripCount };

  Region unchanged_rows(ImageView after, const Region& damage);
  std::optional<Point> guess_pane_shift(ImageView before, ImageView after, const Region& damage) const;

  OffsetList last_shifts_;
  Rect pane_;
  bool scrolls_whole_rows_ = false;
  std::array<RowHashes, kStripCount> hashes_;
  unsigned video_searches_ = 0;
};

}  // namespace framewire
