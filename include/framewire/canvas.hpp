#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>

#include "framewire/feed.hpp"

namespace framewire {

struct CanvasOptions {
  double fps = 60;     ///< The rate that NDI and recordings declare and keep to.
  bool sound = false;  ///< Offers sound, so that recordings get a track for it.
};

/// A feed of frames that you draw, to serve, send to NDI or record.
class Canvas : public Feed {
 public:
  explicit Canvas(double fps = 60);
  explicit Canvas(const CanvasOptions& options);
  ~Canvas() override;

  /// Copies what changed from rows of blue, green, red and a spare byte, aligned to 4 bytes. `changed` must
  /// cover every change since the last push; leave it empty to have the whole picture compared.
  /// Thread-safe. Throws UsageError for an impossible size or stride.
  void push(const void* pixels, std::ptrdiff_t stride_bytes, Size size, std::span<const Rect> changed = {});

  /// Passes sound on at once, so push it as it is played, in blocks of about 10 ms and with silence in its
  /// pauses. `time` is that of the first sample; without it, the last is taken to be played now. Thread-safe.
  /// Throws UsageError unless the options offer sound.
  void push_sound(std::span<const SoundSample> samples,
                  std::optional<std::chrono::steady_clock::time_point> time = {});

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
