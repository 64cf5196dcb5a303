#pragma once

#include <array>

#include "base/time.hpp"
#include "change/changes.hpp"
#include "encode/job.hpp"

namespace framewire {

// How one viewer's picture falls short of the one that its session took last: what it lacks, and what it has
// only lossily. Lossy pixels age one by one, so a blinking caret cannot keep the rest from being refined.
class Backlog {
 public:
  // Pixels are refined after being still for between one and two of these.
  static constexpr Duration kAgeStep = 80ms;

  // The viewer has nothing.
  void reset(Size size);
  void add_missing(const Region& area);
  bool is_missing(Rect area) const { return missing_.touches(area); }
  Region lossy() const { return lossy_[kFresh] | lossy_[kWaiting] | lossy_[kDue]; }

  // When there may be something to refine in `area`; kNever if all of it is exact.
  TimePoint refinement_due(Rect area) const;

  // Fills in the regions and moves that bring `area` up to date with a picture that is `changes` further on,
  // and that refine about `refine_px` of it. They then count as sent.
  Job plan(Changes changes, Rect area, std::int64_t refine_px, TimePoint now);
  // What that job's update painted lossily.
  void add_lossy(const Region& region, TimePoint now);

 private:
  enum Age { kFresh, kWaiting, kDue };

  void age(TimePoint now);

  Size size_;
  Region missing_;
  std::array<Region, 3> lossy_;
  TimePoint next_ageing_ = kNever;
};

}  // namespace framewire
