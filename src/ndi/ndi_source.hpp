#pragma once

#include <chrono>
#include <memory>
#include <string>

#include "feed/cadence.hpp"
#include "feed/hub.hpp"
#include "ndi/ndi_runtime.hpp"

namespace framewire {

// One NDI source on the network. The source keeps each picture alive for as long as the runtime may read it.
// Only one thread at a time may use a source, except that another thread may call send_sound().
class NdiSource {
 public:
  // Throws Error.
  NdiSource(const std::string& name, const Log& log);
  NdiSource(const NdiSource&) = delete;
  NdiSource& operator=(const NdiSource&) = delete;
  ~NdiSource();

  std::string full_name() const;
  // Returns the number of receivers, after waiting up to `wait` for the first one.
  int receivers(std::chrono::milliseconds wait) const;
  ndi::Tally tally() const;

  // Returns once the runtime is done with the previous picture. The runtime encodes the new one on its own
  // threads.
  void send(const Picture& picture, FrameRate rate, TimePoint time);
  bool can_repeat() const { return lease_ != nullptr; }
  void repeat(FrameRate rate, TimePoint time);
  // Waits until the runtime is done with the last picture, and lets go of that picture.
  void release();

  // Does not wait for a picture that another thread is sending.
  void send_sound(const SoundBlock& block) const;

 private:
  std::int64_t timecode_of(TimePoint time) const;

  ndi::Runtime runtime_;
  void (*destroy_)(ndi::Sender*);
  void (*send_async_)(ndi::Sender*, const ndi::VideoFrame*);
  void (*send_audio_)(ndi::Sender*, const ndi::AudioFrame*);
  int (*count_connections_)(ndi::Sender*, std::uint32_t timeout_ms);
  bool (*get_tally_)(ndi::Sender*, ndi::Tally*, std::uint32_t timeout_ms);
  ndi::Sender* sender_ = nullptr;

  // The epoch is fixed at the start, so that setting the computer's clock does not make timecodes jump.
  TimePoint unix_epoch_;
  ndi::VideoFrame frame_;
  std::shared_ptr<const void> lease_;
};

}  // namespace framewire
