#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace framewire {

class Feed;

/// All sound is stereo at this many samples a second.
inline constexpr int kSoundRateHz = 48000;

struct SoundSample {
  std::int16_t left = 0;
  std::int16_t right = 0;

  friend bool operator==(const SoundSample&, const SoundSample&) = default;
};

/// Up to a tenth of a second of sound, and usually a hundredth.
struct SoundBlock {
  std::vector<SoundSample> samples;
  std::chrono::steady_clock::time_point time;  ///< Of the first sample, on the same clock as Frame::time.
};

struct SoundStatus {
  bool offered = false;   ///< Whether the feed has sound at all.
  std::string problem{};  ///< Why the sound is silence for now, such as a lost device; empty if all is well.

  friend bool operator==(const SoundStatus&, const SoundStatus&) = default;
};

struct SoundReaderOptions {
  /// Resamples the sound, so that each second of this machine's clock gets exactly kSoundRateHz samples. A
  /// Capture's always does, but a Receiver's keeps to the server's clock.
  bool keep_to_clock = false;
};

/// Waits for a feed's sound, from the moment that the reader is made. It asks for no pictures.
/// A Capture's blocks follow each other without a
/// gap, and hold silence while the capture is paused. A reader that falls more than two seconds behind loses
/// the oldest blocks. Use each reader from one thread at a time.
class SoundReader {
 public:
  explicit SoundReader(const Feed& feed, SoundReaderOptions options = {});
  SoundReader(const SoundReader&) = delete;
  SoundReader& operator=(const SoundReader&) = delete;
  ~SoundReader();

  /// Gives nothing if the timeout passes, as with a feed that has no sound. Throws Error once the feed has
  /// ended.
  std::optional<SoundBlock> next(std::chrono::milliseconds timeout);
  /// As next(), but also gives nothing on a stop.
  std::optional<SoundBlock> next_unless_stopped(std::chrono::milliseconds timeout,
                                                const std::stop_token& stop);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
