#pragma once

#include <algorithm>

#include "base/time.hpp"

namespace framewire {

// Foresees when one consumer will want its next picture, so that a fresh one can be grabbed just in time and
// none before. A consumer that has taken a picture is expected back after as long as it was away last time.
class DemandForecast {
 public:
  explicit DemandForecast(TimePoint now) : taken_at_(now), ready_at_(now) {}

  // The consumer waits for a picture, or will from `time` on; kNever if it cannot tell.
  void set_ready_at(TimePoint time) {
    if (time != kNever && !absence_is_known_) {
      absence_ = time - taken_at_;
      absence_is_known_ = true;
    }
    ready_at_ = time;
    announced_ = true;
  }

  void count_take(TimePoint now) {
    taken_at_ = now;
    ready_at_ = now + absence_;
    announced_ = false;
    absence_is_known_ = false;
  }

  // How long the consumer was away after its last take.
  Duration absence() const { return absence_; }

  // From when on the consumer needs pictures. It is kNever if the consumer is more than `timeout` later than
  // was foreseen.
  TimePoint ready_at(TimePoint now, Duration timeout) const {
    return announced_ || now < ready_at_ + timeout ? ready_at_ : kNever;
  }

 private:
  TimePoint taken_at_;
  TimePoint ready_at_;
  Duration absence_{};
  bool announced_ = false;
  bool absence_is_known_ = true;
};

}  // namespace framewire
