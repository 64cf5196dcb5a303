#pragma once

#include <array>

#include "base/time.hpp"
#include "change/changes.hpp"
#include "encode/job.hpp"

namespace framewire {

// How one viewer's picture falls short of the one that its session took last: what the viewer lacks, and what
// the viewer has only lossily. Lossy pixels age one by one, so a blinking caret cannot keep the rest from
// being refined.
class Backlog {
 public:
  // Pixels are refined after being still for between one and two such steps.
  static constexpr Duration kAgeStep = 80ms;

  // The viewer has nothing.
  void reset(Size size);
  void add_missing(const Region& area);
  // Keeps changes that may not be sent yet. The next plan() includes them.
  void postpone(const Changes& changes);
  bool owes_changes(Rect area) const { return missing_.touches(area) || !postponed_.empty(); }
  Region lossy() const { return lossy_[kFresh] | lossy_[kWaiting] | lossy_[kDue]; }

  // When there may be something to refine in `area`; kNever if there is nothing that can be.
  TimePoint refinement_due(Rect area) const;

  // Fills in the regions and moves that bring `area` up to date with a picture that is `changes` further on,
  // and that refine about `refine_px` of it. The regions then count as sent.
  Job plan(Changes changes, Rect area, std::int64_t refine_px, TimePoint now);
  // As plan(), but the job only refines, and leaves alone each tile that has postponed changes.
  Job plan_refinement(Rect area, std::int64_t refine_px, TimePoint now);
  // What a job's update painted lossily.
  void add_lossy(const Region& region, TimePoint now);

 private:
  enum Age { kFresh, kWaiting, kDue };

  void age(TimePoint now);

  Size size_;
  Region missing_;
  Changes postponed_;
  Region postponed_tiles_;  // the whole tiles that postponed_ touches
  std::array<Region, 3> lossy_;
  TimePoint next_ageing_ = kNever;
};

}  // namespace framewire
