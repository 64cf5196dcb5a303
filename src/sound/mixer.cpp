#include "sound/mixer.hpp"

#include <algorithm>
#include <limits>

namespace framewire {
namespace {

// These bound the memory that a wrong time can take.
constexpr Duration kFurthestAhead = 10s;
constexpr SoundDuration kMostHeld = 120s;
// Jitter puts the end of a block a little ahead of the clock, and it should not have to wait for that.
constexpr Duration kFurthestTakenAhead = 50ms;

std::int16_t clipped_sum(std::int16_t a, std::int16_t b) {
  using Limits = std::numeric_limits<std::int16_t>;
  return static_cast<std::int16_t>(std::clamp<int>(a + b, Limits::min(), Limits::max()));
}

}  // namespace

Mixer::Mixer(std::size_t inputs, Timing timing, TimePoint start)
    : timing_(timing), inputs_(inputs), taken_until_(to_sound_time(start)) {}

void Mixer::add(std::size_t input, SampleSpan samples, TimePoint time, TimePoint now) {
  if (time > now + kFurthestAhead) return;
  Input& source = inputs_.at(input);
  if (source.end < taken_until_) source.aligner.start_over();
  const Aligner::Aligned aligned = source.aligner.align(samples, time);
  source.end = aligned.time + length_of(aligned.samples);
  source.awaited_until = std::max(now, to_time_point(source.end)) + timing_.patience;

  const SampleSpan in_time = without_first(aligned.samples, taken_until_ - aligned.time);
  const SoundDuration offset = std::max(aligned.time - taken_until_, SoundDuration{});
  if (offset > kMostHeld) return;
  const auto first = static_cast<std::size_t>(offset.count());
  sum_.resize(std::max(sum_.size(), first + in_time.size()));
  for (std::size_t index = 0; index < in_time.size(); ++index) {
    SoundSample& sum = sum_[first + index];
    sum = {clipped_sum(sum.left, in_time[index].left), clipped_sum(sum.right, in_time[index].right)};
  }
}

TimePoint Mixer::complete_until(TimePoint now) const {
  TimePoint earliest_end = kNever;
  for (const Input& input : inputs_) {
    if (now < input.awaited_until) earliest_end = std::min(earliest_end, to_time_point(input.end));
  }
  return earliest_end == kNever ? now - timing_.lag : std::min(earliest_end, now + kFurthestTakenAhead);
}

SoundBlock Mixer::take(TimePoint limit) {
  const SoundDuration length = std::clamp(to_sound_time(limit) - taken_until_, {}, kLongestSoundBlock);
  const SampleSpan sound = first_of(sum_, length);
  SoundBlock block{{sound.begin(), sound.end()}, to_time_point(taken_until_)};
  block.samples.resize(static_cast<std::size_t>(length.count()));
  advance(length);
  return block;
}

void Mixer::skip_to(TimePoint time) {
  advance(std::max(to_sound_time(time) - taken_until_, SoundDuration{}));
}

void Mixer::advance(SoundDuration length) {
  sum_.erase(sum_.begin(), sum_.begin() + std::ssize(first_of(sum_, length)));
  taken_until_ += length;
}

}  // namespace framewire
