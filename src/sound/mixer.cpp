#include "sound/mixer.hpp"

#include <algorithm>

namespace framewire {
namespace {

// These two limits bound the memory that a block with a wrong time can take.
constexpr Duration kFurthestAhead = 10s;
constexpr SoundDuration kMostHeld = 120s;
// Jitter puts the end of a block a little ahead of the clock. Such a block may be taken without waiting for
// the clock.
constexpr Duration kFurthestTakenAhead = 50ms;

}  // namespace

Mixer::Mixer(Timing timing, TimePoint start) : timing_(timing), taken_until_(to_sound_time(start)) {}

void Mixer::add(InputId input, SampleSpan samples, TimePoint time, TimePoint now) {
  if (time > now + kFurthestAhead) return;
  std::erase_if(inputs_, [&](const auto& each) {
    return each.second.end < taken_until_ && now >= each.second.awaited_until;
  });
  Input& source = inputs_[input];
  if (source.end < taken_until_) source.aligner.start_over();
  const Aligner::Aligned aligned = source.aligner.align(samples, time);
  source.end = aligned.time + length_of(aligned.samples);
  source.awaited_until = std::max(now, to_time_point(source.end)) + timing_.timeout;

  const SampleSpan in_time = without_first(aligned.samples, taken_until_ - aligned.time);
  const SoundDuration offset = std::max(aligned.time - taken_until_, SoundDuration{});
  if (offset > kMostHeld) return;
  const auto first = static_cast<std::size_t>(offset.count());
  sum_.resize(std::max(sum_.size(), first + in_time.size()));
  for (std::size_t index = 0; index < in_time.size(); ++index) {
    sum_[first + index].left += in_time[index].left;
    sum_[first + index].right += in_time[index].right;
  }
}

void Mixer::add_start(InputId input, SampleSpan samples, TimePoint time, TimePoint now) {
  const SoundDuration lateness = taken_until_ - to_sound_time(time);
  // Making up for the delay bends the pitch for some seconds, which silence is not worth.
  const bool is_worth_delay = lateness <= timing_.timeout && !is_silence(first_of(samples, lateness));
  add(input, samples, is_worth_delay ? to_time_point(taken_until_) : time, now);
}

TimePoint Mixer::complete_until(TimePoint now) const {
  TimePoint earliest_end = kNever;
  for (const auto& [id, input] : inputs_) {
    if (now < input.awaited_until) earliest_end = std::min(earliest_end, to_time_point(input.end));
  }
  return earliest_end == kNever ? now - timing_.lag : std::min(earliest_end, now + kFurthestTakenAhead);
}

SoundBlock Mixer::take(TimePoint limit) {
  const SoundDuration length = std::clamp(to_sound_time(limit) - taken_until_, {}, kLongestSoundBlock);
  const auto count = static_cast<std::size_t>(length.count());
  sum_.resize(std::max(sum_.size(), count));
  SoundBlock block{limiter_.limit(std::span(sum_).first(count)), to_time_point(taken_until_)};
  advance(length);
  return block;
}

void Mixer::skip_to(TimePoint time) {
  advance(std::max(to_sound_time(time) - taken_until_, SoundDuration{}));
}

void Mixer::advance(SoundDuration length) {
  sum_.erase(sum_.begin(), sum_.begin() + std::min<std::int64_t>(length.count(), std::ssize(sum_)));
  taken_until_ += length;
}

}  // namespace framewire
