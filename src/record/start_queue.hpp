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
// The queue goes through three phases:
//
// 1. Filling. The sink has not yet taken a frame. write() copies every frame until half of `max_bytes` is
//    queued, then takes five frames a second, and blocks when the queue is full.
// 2. Catching up. The queue's thread feeds the sink, while write() goes on adding frames. The queue may hold
//    no more than its allowance, which shrinks with each frame that the sink takes.
// 3. Passing through. The allowance is 0. write() waits until the queue is empty, and from then on calls the
//    sink directly, with no copy.
//
// While write() blocks, the recording skips frames, as it does behind a slow encoder.
class StartQueue final : public VideoSink {
 public:
  explicit StartQueue(std::stop_token abort, std::size_t max_bytes = std::size_t{256} << 20);

  // Gives the queue its sink. Call this once, from any thread.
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
    std::size_t bytes = 0;  // 0 for a repeat, which shares the previous copy
  };
  struct QueuedSound {
    Samples samples;
    SoundDuration position;
  };

  // Call this with the mutex held.
  bool is_passing_through() const { return allowance_bytes_ == 0; }
  void enqueue(const VideoFrame& frame, FrameRate rate, std::int64_t slot);
  void wait_until_drained();
  void drain(const std::stop_token& stop);
  void account_for_written(const QueuedFrame& entry);

  const std::stop_token abort_;
  const std::size_t max_bytes_;
  std::shared_ptr<const VideoFrame> last_copy_;  // only the thread that calls write() uses it

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  std::unique_ptr<VideoSink> sink_;
  std::deque<std::variant<QueuedFrame, QueuedSound>> entries_;  // the oldest first
  std::size_t queued_bytes_ = 0;
  std::size_t allowance_bytes_;
  std::uint64_t bytes_written_ = 0;
  bool has_sound_track_ = false;
  bool sink_has_started_ = false;
  std::exception_ptr failure_;
  std::jthread thread_;
};

}  // namespace framewire
