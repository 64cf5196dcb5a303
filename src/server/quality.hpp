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
  // Whether this one would do as well. On a full link the automatic step wavers between two neighbours.
  bool accepts(int other_step) const;

  // After each lossy update: its size, the time since the picture before it, and the link's rate.
  void adapt(std::size_t bytes, Duration frame_interval, double bytes_per_second);

 private:
  bool automatic_;
  double step_;
  double interval_seconds_ = 0;
};

}  // namespace framewire
