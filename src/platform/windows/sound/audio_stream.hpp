#pragma once

#include <audioclient.h>

#include <optional>

#include "os/windows/waiter.hpp"
#include "platform/windows/common/win32.hpp"
#include "sound/samples.hpp"

// All of this throws Error.
namespace framewire::win32 {

// A shared stream in our format, which Windows converts to and from the device's.
class AudioStream {
 public:
  AudioStream(ComPtr<IAudioClient> client, DWORD flags);
  AudioStream(const AudioStream&) = delete;
  AudioStream& operator=(const AudioStream&) = delete;
  ~AudioStream() { client_->Stop(); }

  IAudioClient& client() const { return *client_.Get(); }
  void start();

 private:
  ComPtr<IAudioClient> client_;
};

// Such a stream that records, from its making on.
class CaptureStream {
 public:
  // The event must outlive the stream, which sets it.
  CaptureStream(ComPtr<IAudioClient> client, DWORD flags, const Event& has_packets);

  // All that has come, which may be nothing.
  SoundBlock take();

 private:
  UINT32 next_packet_samples();
  std::optional<TimePoint> read_packet(Samples& samples);

  AudioStream stream_;
  ComPtr<IAudioCaptureClient> packets_;
};

}  // namespace framewire::win32
