#include "capture/windows/sound/wasapi_source.hpp"

#include <audioclient.h>

#include "capture/windows/priority.hpp"
#include "capture/windows/sound/audio_result.hpp"
#include "os/windows/waiter.hpp"

namespace framewire::win32 {
namespace {

using AudioTicks = std::chrono::duration<REFERENCE_TIME, std::ratio<1, 10'000'000>>;

// It adds no delay, since all is read at once. It only covers for a thread that a game keeps waiting.
constexpr AudioTicks kAudioBufferLength = 200ms;
// Some drivers stamp packets by another clock.
constexpr Duration kOldestBelievedStamp = 1s;

constexpr WAVEFORMATEX kAudioFormat{.wFormatTag = WAVE_FORMAT_PCM,
                                    .nChannels = 2,
                                    .nSamplesPerSec = kSoundRateHz,
                                    .nAvgBytesPerSec = kSoundRateHz * sizeof(SoundSample),
                                    .nBlockAlign = sizeof(SoundSample),
                                    .wBitsPerSample = 16};

// A shared stream in our format, which Windows converts to and from the device's.
class AudioStream {
 public:
  AudioStream(IMMDevice& device, DWORD flags) {
    check_audio("Activate", device.Activate(__uuidof(IAudioClient), CLSCTX_ALL, nullptr,
                                            reinterpret_cast<void**>(put(client_))));
    flags |= AUDCLNT_STREAMFLAGS_AUTOCONVERTPCM | AUDCLNT_STREAMFLAGS_SRC_DEFAULT_QUALITY;
    check_audio("Initialize", client_->Initialize(AUDCLNT_SHAREMODE_SHARED, flags, kAudioBufferLength.count(),
                                                  0, &kAudioFormat, nullptr));
  }
  AudioStream(const AudioStream&) = delete;
  AudioStream& operator=(const AudioStream&) = delete;
  ~AudioStream() { client_->Stop(); }

  IAudioClient& client() const { return *client_.Get(); }

 private:
  ComPtr<IAudioClient> client_;
};

class WasapiSource final : public SoundSource {
 public:
  WasapiSource(IMMDevice& device, SoundDeviceKind kind, const std::stop_token& stop)
      : waiter_(stop),
        stream_(device, AUDCLNT_STREAMFLAGS_EVENTCALLBACK |
                            (kind == SoundDeviceKind::kOutput ? AUDCLNT_STREAMFLAGS_LOOPBACK : 0)) {
    check_audio("SetEventHandle", stream_.client().SetEventHandle(has_packets_.handle()));
    check_audio("GetService", stream_.client().GetService(IID_PPV_ARGS(&packets_)));
    if (kind == SoundDeviceKind::kOutput) {
      silent_stream_.emplace(device, 0);
      check_audio("Start", silent_stream_->client().Start());
    }
    check_audio("Start", stream_.client().Start());
  }

  std::optional<SoundBlock> next(TimePoint deadline) override {
    // A lost device sets no event, so the packets are asked for after a timeout too.
    waiter_.wait_for(has_packets_, deadline);
    has_packets_.reset();
    SoundBlock block;
    std::optional<TimePoint> stamp;
    while (next_packet_samples() > 0) {
      const bool is_first = block.samples.empty();
      const std::optional<TimePoint> packet_stamp = read_packet(block.samples);
      if (is_first) stamp = packet_stamp;
    }
    if (block.samples.empty()) return std::nullopt;

    // Loopback may stamp sound with the time at which it will be heard.
    const TimePoint latest = Clock::now() - to_duration(length_of(block.samples));
    block.time = stamp && *stamp > latest - kOldestBelievedStamp ? std::min(*stamp, latest) : latest;
    return block;
  }

 private:
  UINT32 next_packet_samples() {
    UINT32 count = 0;
    check_audio("GetNextPacketSize", packets_->GetNextPacketSize(&count));
    return count;
  }

  // Returns the time of its first sample, if Windows knows it.
  std::optional<TimePoint> read_packet(Samples& samples) {
    BYTE* data = nullptr;
    UINT32 count = 0;
    DWORD flags = 0;
    UINT64 counter_100ns = 0;
    check_audio("GetBuffer", packets_->GetBuffer(&data, &count, &flags, nullptr, &counter_100ns));
    const bool is_silent = (flags & AUDCLNT_BUFFERFLAGS_SILENT) != 0;
    const Samples packet = is_silent ? Samples(count) : samples_from({data, count * sizeof(SoundSample)});
    check_audio("ReleaseBuffer", packets_->ReleaseBuffer(count));
    samples.insert(samples.end(), packet.begin(), packet.end());
    if ((flags & AUDCLNT_BUFFERFLAGS_TIMESTAMP_ERROR) != 0) return std::nullopt;
    return from_counter_seconds(static_cast<double>(counter_100ns) / AudioTicks::period::den);
  }

  ThreadPriority priority_{L"Audio"};
  Waiter waiter_;
  Event has_packets_;  // before the stream, which sets it
  AudioStream stream_;
  // Loopback gives no packets while nothing plays. This plays silence, since it is never given a sample.
  std::optional<AudioStream> silent_stream_;
  ComPtr<IAudioCaptureClient> packets_;
};

}  // namespace

std::unique_ptr<SoundSource> open_wasapi_source(IMMDevice& device, SoundDeviceKind kind,
                                                const std::stop_token& stop) {
  return std::make_unique<WasapiSource>(device, kind, stop);
}

}  // namespace framewire::win32
