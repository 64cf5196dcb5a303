#include "capture/pulse/source.hpp"

namespace framewire::pulse {
namespace {

class RecordStream final : public SoundSource {
 public:
  RecordStream(Connection& connection, const std::string& name)
      : connection_(connection), api_(connection.api()) {
    constexpr pa_sample_spec kFormat{.format = PA_SAMPLE_S16LE, .rate = kSoundRateHz, .channels = 2};
    pa_stream* stream = api_.pa_stream_new(connection.context(), "screen sharing", &kFormat, nullptr);
    if (!stream) throw connection.failure("the sound device cannot be opened");
    stream_ = {stream, [this](pa_stream* closing) {
                 api_.pa_stream_disconnect(closing);
                 api_.pa_stream_unref(closing);
               }};

    // The default is two seconds at a time.
    constexpr pa_buffer_attr kBuffer{.maxlength = UINT32_MAX,
                                     .fragsize = kSoundPeriod.count() * sizeof(SoundSample)};
    // Without DONT_MOVE, a device that goes is replaced with any other, even an output with a microphone.
    // With ADJUST_LATENCY in place of EARLY_REQUESTS, PulseAudio sends half as much twice as often.
    constexpr auto kFlags = static_cast<pa_stream_flags_t>(PA_STREAM_EARLY_REQUESTS | PA_STREAM_DONT_MOVE);
    if (api_.pa_stream_connect_record(stream, name.c_str(), &kBuffer, kFlags) < 0) {
      throw connection.failure("the sound device cannot be opened");
    }
    connection.await([this] { return is_ready(); });
  }

  std::optional<SoundBlock> next(TimePoint deadline) override {
    const auto has_sound = [this] { return is_ready() && api_.pa_stream_readable_size(stream_.get()) > 0; };
    if (!connection_.run_until(has_sound, deadline)) return std::nullopt;
    SoundBlock block;
    while (read_fragment(block.samples)) {
    }
    // The server passes sound on as it gets it, and its own estimates of the delay are no steadier than this.
    block.time = Clock::now() - to_duration(length_of(block.samples));
    return block;
  }

 private:
  bool is_ready() const {
    const pa_stream_state_t state = api_.pa_stream_get_state(stream_.get());
    if (!PA_STREAM_IS_GOOD(state)) throw connection_.failure("the sound device is lost");
    return state == PA_STREAM_READY;
  }

  // Returns whether there was one.
  bool read_fragment(Samples& samples) {
    const void* data = nullptr;
    std::size_t bytes = 0;
    if (api_.pa_stream_peek(stream_.get(), &data, &bytes) < 0) {
      throw connection_.failure("the sound device cannot be read");
    }
    if (bytes == 0) return false;
    // A hole has a length and no data.
    const Samples fragment = data ? samples_from({static_cast<const std::uint8_t*>(data), bytes})
                                  : Samples(bytes / sizeof(SoundSample));
    samples.insert(samples.end(), fragment.begin(), fragment.end());
    api_.pa_stream_drop(stream_.get());
    return true;
  }

  Connection& connection_;
  const Api& api_;
  std::shared_ptr<pa_stream> stream_;
};

}  // namespace

std::unique_ptr<SoundSource> open_source(Connection& connection, const std::string& name) {
  return std::make_unique<RecordStream>(connection, name);
}

}  // namespace framewire::pulse
