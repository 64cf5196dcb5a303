#pragma once

#include <optional>

#include "change/changes.hpp"
#include "image/image.hpp"

namespace framewire {

// Guesses how the pixels in a changed region moved, from short horizontal runs of them. The caller must
// verify each guess.
class MoveSearch {
 public:
  // `changed` lies inside both pictures, which have the same size. Each `round` samples other places.
  MoveSearch(ImageView before, ImageView after, const Region& changed, unsigned round = 0);

  // Whether a third of the spots have a distinctive run. With fewer, score() does not speak for the whole
  // region.
  bool is_well_sampled() const { return 3 * runs_.size() >= spots_.size(); }
  // The share of the sampled runs that came from `shift` away, from 0 to 1.
  double score(Point shift) const;
  // Returns one of the runs that came from `shift` away.
  std::optional<Rect> first_match(Point shift) const;

  // Looks for the runs anywhere in `box` of the older picture, and returns the few likeliest shifts.
  OffsetList search(Rect box) const;

 private:
  using PointList = SmallList<Point, 64>;

  static PointList spread_spots(const Region& region, unsigned round);
  bool came_from(Point run, Point shift) const;
  bool is_distinctive(Point run) const;

  ImageView before_;
  ImageView after_;
  PointList spots_;  // spread evenly over the region
  PointList runs_;   // a distinctive run near each spot that has one
};

}  // namespace framewire
