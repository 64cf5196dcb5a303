#pragma once

#include "sound/level_control.hpp"
#include "sound/resampler.hpp"

namespace framewire {

// Buffers sound that arrives unevenly for a device that takes it at its own rate, with as little delay as
// possible. Wherever the sound must break, it is faded out and in. Only one thread at a time may use a
// buffer.
class PlayoutBuffer {
 public:
  void push(SampleSpan samples);
  // Fills all of `output`, with silence where there is no sound yet.
  void pull(std::span<SoundSample> output);

  SoundDuration level() const { return length_of(samples_); }
  // How often the buffer has run dry.
  std::uint64_t underruns() const { return underruns_; }

 private:
  enum class State { kNew, kPlaying, kRefilling };

  void cut_surplus(std::span<SoundSample> just_pulled);
  void drop(SoundDuration length);

  Resampler resampler_;
  LevelControl control_;
  Samples samples_;
  State state_ = State::kNew;
  bool must_fade_in_ = true;
  std::uint64_t underruns_ = 0;
};

}  // namespace framewire
