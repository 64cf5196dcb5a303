#pragma once

#include <cstddef>

#include "base/time.hpp"

namespace framewire {

// Picks the quantiser for one viewer, so that quality gives way before latency does.
class Quality {
 public:
  // As ServerOptions::quality.
  explicit Quality(int setting);

  // As Job::step.
  int step() const;
  // Whether `other_step` would do as well as step(). On a full link the automatic step wavers between two
  // neighbours.
  bool accepts(int other_step) const;

  // Call this after each lossy update, with its size, the time since the picture before, and the link's rate.
  void adapt(std::size_t bytes, Duration frame_interval, double bytes_per_second);

 private:
  bool automatic_;
  double step_;
  double interval_seconds_ = 0;
};

}  // namespace framewire
