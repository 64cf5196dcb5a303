#pragma once

#include <array>
#include <optional>
#include <span>

#include "change/changes.hpp"
#include "change/row_hashes.hpp"

namespace framewire {

// Explains changes as scrolled or dragged pixels. Every shift that it reports has been compared whole, by
// pixels or by the hashes of rows. For each picture of a stream call follow(), any searches, and remember().
class MoveFinder {
 public:
  // While a scroll or a drag goes on, proving it first spares the plain comparison of all that it covers.
  // What is left of `damage` comes back as dirty, without having been compared.
  Changes follow(ImageView before, ImageView after, const Region& damage);

  // These two turn dirty pixels into shifts. The first looks everywhere but in `skipped`.
  void search(ImageView before, ImageView after, const Region& skipped, std::span<const Point> hints,
              Changes& changes) const;
  // Looks for one solid rectangle that moves over or within `video`. Each call samples other places.
  void search_video(ImageView before, ImageView after, const Region& video, Changes& changes);

  void remember(const Changes& changes);
  // Where the last scroll or drag took place. It is empty once something else has changed much of that.
  Rect pane() const { return pane_; }

 private:
  Region hash_rows(ImageView after, const Region& damage);
  std::optional<Point> next_shift(ImageView before, ImageView after, const Region& damage) const;

  OffsetList last_shifts_;
  Rect pane_;
  bool scrolls_whole_rows_ = false;
  enum Strip { kLeftMargin, kPane, kRightMargin, kStripCount };
  std::array<RowHashes, kStripCount> hashes_;
  unsigned video_searches_ = 0;
};

}  // namespace framewire
