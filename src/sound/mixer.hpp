#pragma once

#include <map>
#include <vector>

#include "sound/aligner.hpp"
#include "sound/limiter.hpp"

namespace framewire {

// Makes one unbroken stream on the steady clock out of inputs that drift, pause and jitter. The stream has
// silence where no input has sound, and a sum that would clip is turned down. The mixer neither reads the
// clock nor sleeps.
class Mixer {
 public:
  struct Timing {
    // The stream waits this long for an input's next block.
    Duration timeout;
    // While the stream waits for no input, it stays this far behind the clock. That leaves room for a new
    // input's first block.
    Duration lag;
  };
  // The caller picks any number as an id. An input exists from its first block on.
  using InputId = std::uint64_t;

  Mixer(Timing timing, TimePoint start);

  // Sound that belongs before what has been taken is dropped, and so is sound far in the future.
  void add(InputId input, SampleSpan samples, TimePoint time, TimePoint now);
  // As add(), for the very start of a sound. A start that is a little late is delayed and not cut.
  void add_start(InputId input, SampleSpan samples, TimePoint time, TimePoint now);
  // No more will come from this input, so the stream need not wait for it.
  void remove(InputId input) { inputs_.erase(input); }
  // The time up to which no more sound is expected from any input.
  TimePoint complete_until(TimePoint now) const;
  // Returns the stream's next block, which ends at `limit` at the latest. The block is empty once the stream
  // has been taken up to `limit`.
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
  std::vector<WideSample> sum_;  // starts at `taken_until_`
  Limiter limiter_;
};

}  // namespace framewire
