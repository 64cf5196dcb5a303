#include "sound/resampler.hpp"

#include <speex/speex_resampler.h>

#include <algorithm>
#include <cmath>
#include <new>

namespace framewire {
namespace {

constexpr int kChannels = 2;
// At this quality, SpeexDSP's filter is flat to 20 kHz, with aliases 80 dB down.
constexpr int kQuality = 4;
// SpeexDSP reduces a ratio to its lowest terms, and rounds its position between two samples to the new
// denominator, which can click. A prime denominator stays the same for every numerator but itself.
constexpr std::uint32_t kRatioDenominator = 65521;

}  // namespace

Resampler::Resampler(int output_rate_hz)
    : output_rate_hz_(output_rate_hz),
      state_(speex_resampler_init(kChannels, kSoundRateHz, output_rate_hz, kQuality, nullptr)) {
  if (!state_) throw std::bad_alloc();
  speex_resampler_skip_zeros(state_.get());
}

void Resampler::set_stretch(double share) {
  assert(output_rate_hz_ == kSoundRateHz);
  const double stretch = 1 + std::clamp(share, -kMaxStretch, kMaxStretch);
  auto numerator = static_cast<std::uint32_t>(std::lround(kRatioDenominator / stretch));
  if (numerator == kRatioDenominator) numerator = share > 0 ? numerator - 1 : numerator + 1;
  speex_resampler_set_rate_frac(state_.get(), numerator, kRatioDenominator, kSoundRateHz, kSoundRateHz);
}

void Resampler::resample(SampleSpan input, Samples& output) {
  constexpr std::size_t kSpareSamples = 16;
  const double most_ratio = (1 + 2 * kMaxStretch) * output_rate_hz_ / kSoundRateHz;
  const std::size_t start = output.size();
  const auto room = static_cast<std::size_t>(static_cast<double>(input.size()) * most_ratio) + kSpareSamples;
  output.resize(start + room);

  auto input_count = static_cast<spx_uint32_t>(input.size());
  auto output_count = static_cast<spx_uint32_t>(room);
  speex_resampler_process_interleaved_int(state_.get(), reinterpret_cast<const spx_int16_t*>(input.data()),
                                          &input_count, reinterpret_cast<spx_int16_t*>(&output[start]),
                                          &output_count);
  assert(input_count == input.size());
  output.resize(start + output_count);
}

SoundDuration Resampler::delay() const {
  return SoundDuration(speex_resampler_get_input_latency(state_.get()));
}

void Resampler::release(SpeexResamplerState_* state) { speex_resampler_destroy(state); }

}  // namespace framewire
