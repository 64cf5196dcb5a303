#pragma once

#include <map>
#include <vector>

#include "sound/aligner.hpp"
#include "sound/limiter.hpp"

namespace framewire {

// Makes one unbroken stream on the steady clock out of inputs that drift, pause and jitter. Where no input
// has sound, it has silence, and a sum that would clip is turned down. It neither reads the clock nor sleeps.
class Mixer {
 public:
  struct Timing {
    // The stream waits this long for an input's next block.
    Duration timeout;
    // While it waits for no input, it stays this far behind the clock, which leaves room for a first block.
    Duration lag;
  };
  // Any number. An input is there from its first block on.
  using InputId = std::uint64_t;

  Mixer(Timing timing, TimePoint start);

  // Sound that belongs before what has been taken is dropped, and so is sound far in the future.
  void add(InputId input, SampleSpan samples, TimePoint time, TimePoint now);
  // The same for the very start of a sound. If that is a little late, it is put off and not cut.
  void add_start(InputId input, SampleSpan samples, TimePoint time, TimePoint now);
  // No more will come from this input, so the stream need not wait for it.
  void remove(InputId input) { inputs_.erase(input); }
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
  std::map<InputId, Input> inputs_;
  SoundTime taken_until_;
  std::vector<WideSample> sum_;  // from there on
  Limiter limiter_;
};

}  // namespace framewire
