#pragma once

#include <vector>

#include "sound/aligner.hpp"

namespace framewire {

// Makes one unbroken stream on the steady clock out of inputs that drift, pause and jitter. Where no input
// has sound, it has silence. It neither reads the clock nor sleeps.
class Mixer {
 public:
  struct Timing {
    // The stream waits this long for an input's next block.
    Duration patience;
    // While it waits for no input, it stays this far behind the clock, which leaves room for a first block.
    Duration lag;
  };

  Mixer(std::size_t inputs, Timing timing, TimePoint start);

  // Sound that belongs before what has been taken is dropped, and so is sound far in the future.
  void add(std::size_t input, SampleSpan samples, TimePoint time, TimePoint now);
  // Up to when nothing more is expected.
  TimePoint complete_until(TimePoint now) const;
  // The stream's next block, which ends at `limit` at the latest. It is empty once all of that is taken.
  SoundBlock take(TimePoint limit);
  // Leaves out all that is before `time`.
  void skip_to(TimePoint time);

 private:
  struct Input {
    Aligner aligner;
    SoundTime end{};
    TimePoint awaited_until{};
  };

  void advance(SoundDuration length);

  Timing timing_;
  std::vector<Input> inputs_;
  SoundTime taken_until_;
  Samples sum_;  // from there on
};

}  // namespace framewire
