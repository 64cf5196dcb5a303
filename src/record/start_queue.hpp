#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <variant>

#include "record/video_sink.hpp"

namespace framewire {

// Keeps a file's first frames and sound while the encoders are tried and ffmpeg starts, which takes seconds.
// Its own thread then hands them on. Once that has caught up, frames go straight through.
class StartQueue final : public VideoSink {
 public:
  // Up to half of `max_bytes` it takes every frame, and from there a few each second.
  explicit StartQueue(std::stop_token abort, std::size_t max_bytes = std::size_t{256} << 20);

  // Gives it the sink to write to. It may be called while another thread writes.
  void connect(std::unique_ptr<VideoSink> sink);

  bool needs_every_slot() const override { return false; }
  bool needs_even_start() const override { return true; }
  bool write(const VideoFrame& frame, FrameRate rate, std::int64_t slot) override;
  void add_sound_track() override;
  void write_sound(SampleSpan samples, SoundDuration position) override;
  void finish() override;
  std::uint64_t bytes_written() const override;

 private:
  struct QueuedFrame {
    std::shared_ptr<const VideoFrame> frame;
    FrameRate rate;
    std::int64_t slot = 0;
    std::size_t bytes = 0;  // 0 for a repeat, which shares the frame before
  };
  struct QueuedSound {
    Samples samples;
    SoundDuration position;
  };

  void enqueue(const VideoFrame& frame, FrameRate rate, std::int64_t slot);
  void wait_until_drained();
  void drain(const std::stop_token& stop);
  void count_written(const QueuedFrame& entry);

  const std::stop_token abort_;
  const std::size_t max_bytes_;
  std::shared_ptr<const VideoFrame> newest_;  // the writer's

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::unique_ptr<VideoSink> sink_;
  std::deque<std::variant<QueuedFrame, QueuedSound>> entries_;  // the first stays until it is written
  std::size_t queued_bytes_ = 0;
  // What may wait. It shrinks with each frame written, so that even a slow encoder catches up.
  std::size_t allowed_bytes_;
  std::uint64_t bytes_written_ = 0;
  bool has_sound_track_ = false;
  bool started_ = false;  // the sink has taken a frame
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace framewire
