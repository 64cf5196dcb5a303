#include "platform/linux/pulse/record_stream.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

namespace framewire::pulse {
namespace {

// The server's mix of loud programs, or of six channels into two, can pass full scale. If we asked for
// integers, the server would clip the mix.
struct FloatSample {
  float left;
  float right;
};

std::int32_t to_wide_level(float level) {
  constexpr float kMostTimesFullScale = 64;
  if (std::isnan(level)) return 0;
  return static_cast<std::int32_t>(
      std::lrint(std::clamp(level, -kMostTimesFullScale, kMostTimesFullScale) * 32768));
}

// Null data gives silence.
std::vector<WideSample> wide_samples_from(const void* data, std::size_t bytes) {
  std::vector<WideSample> samples(bytes / sizeof(FloatSample));
  for (std::size_t index = 0; data && index < samples.size(); ++index) {
    FloatSample sample{};
    std::memcpy(&sample, static_cast<const char*>(data) + index * sizeof sample, sizeof sample);
    samples[index] = {to_wide_level(sample.left), to_wide_level(sample.right)};
  }
  return samples;
}

}  // namespace

RecordStream::RecordStream(PulseConnection& connection, const Tap& tap)
    : api_(connection.api()),
      use_(tap.use),
      own_client_(tap.needs_own_client ? connection.add_client() : nullptr) {
  // A tap that is gone must not be replaced with any other, such as the default microphone. DONT_MOVE says
  // that to PulseAudio and to WirePlumber 0.4, and this property to later versions of WirePlumber.
  const std::shared_ptr<pa_proplist> properties(api_.pa_proplist_new(), api_.pa_proplist_free);
  api_.pa_proplist_sets(properties.get(), "node.dont-fallback", "true");

  constexpr pa_sample_spec kFormat{.format = PA_SAMPLE_FLOAT32LE, .rate = kSoundRateHz, .channels = 2};
  pa_stream* stream = api_.pa_stream_new_with_proplist(own_client_ ? own_client_.get() : connection.context(),
                                                       "screen sharing", &kFormat, nullptr, properties.get());
  if (!stream) throw connection.failure("the sound device cannot be opened");
  stream_ = {stream, [&api = api_](pa_stream* closing) {
               api.pa_stream_set_read_callback(closing, nullptr, nullptr);
               api.pa_stream_disconnect(closing);
               api.pa_stream_unref(closing);
             }};
  // The sound is taken at once, since a stream that has ended no longer gives what it holds.
  const auto on_sound = [](pa_stream* /*stream*/, std::size_t /*bytes*/, void* self) noexcept {
    static_cast<RecordStream*>(self)->gather();
  };
  api_.pa_stream_set_read_callback(stream, on_sound, this);

  // By default, the server would send two seconds at a time.
  constexpr pa_buffer_attr kBuffer{.maxlength = UINT32_MAX,
                                   .fragsize = kSoundPeriod.count() * sizeof(FloatSample)};
  // With ADJUST_LATENCY in place of EARLY_REQUESTS, PulseAudio sends half as much twice as often.
  const auto flags = static_cast<pa_stream_flags_t>(
      PA_STREAM_EARLY_REQUESTS | PA_STREAM_DONT_MOVE |
      (use_ == Tap::Use::kCorked ? PA_STREAM_START_CORKED : PA_STREAM_NOFLAGS));
  if ((tap.sink_input != PA_INVALID_INDEX && api_.pa_stream_set_monitor_stream(stream, tap.sink_input) < 0) ||
      api_.pa_stream_connect_record(stream, tap.source.c_str(), &kBuffer, flags) < 0) {
    throw connection.failure("the sound device cannot be opened");
  }
}

SoundBlock RecordStream::take() {
  const TimePoint time = gathered_until_ - to_duration(length_of(gathered_));
  return {std::exchange(gathered_, {}), time};
}

void RecordStream::gather() {
  const void* data = nullptr;
  std::size_t bytes = 0;
  while (api_.pa_stream_peek(stream_.get(), &data, &bytes) == 0 && bytes > 0) {
    // A hole has a length and no data.
    const Samples fragment =
        limiter_.limit(wide_samples_from(use_ == Tap::Use::kSound ? data : nullptr, bytes));
    gathered_.insert(gathered_.end(), fragment.begin(), fragment.end());
    api_.pa_stream_drop(stream_.get());
  }
  // The server passes sound on as it gets it, and its own estimates of the delay are no steadier than the
  // time of arrival.
  gathered_until_ = Clock::now();
}

}  // namespace framewire::pulse
