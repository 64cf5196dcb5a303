#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "feed/cadence.hpp"
#include "os/process.hpp"
#include "record/video_frame.hpp"
#include "sound/samples.hpp"

namespace framewire {

// One run of the user's ffmpeg. Raw frames go in with their times, so neither a still screen nor a slow
// encoder needs every slot filled. The destructor kills an ffmpeg that finish() has not ended.
class Ffmpeg {
 public:
  struct Job {
    FrameRate rate;
    FrameLayout layout = FrameLayout::kI420;
    bool has_sound = false;
    std::vector<std::string> arguments;  // all but those of the input
    // It is killed if it takes no frame, or does not finish, for this long.
    std::chrono::seconds timeout;
    // Instead of that until it runs, where it must wait for someone to take its output.
    std::optional<std::chrono::seconds> reader_timeout;
    // Gets each of ffmpeg's error lines first, on another thread, and returns the line to keep.
    std::function<std::string(std::string)> filter_line;
    // The watchdog counts a second of the timeouts for each tick. Only tests shorten the tick.
    Duration watchdog_tick = 1s;
  };

  // A stop of `abort` kills ffmpeg. Throws Error if there is no ffmpeg.
  explicit Ffmpeg(Job job, const std::stop_token& abort = {});
  ~Ffmpeg();

  // Both writes return false if ffmpeg has gone. A frame must be written before any sound.
  bool write(const VideoFrame& frame, std::int64_t slot);
  bool write_sound(SampleSpan samples, SoundDuration position);
  // Closes ffmpeg's input and waits for its exit. Returns what went wrong, or nothing.
  std::optional<std::string> finish();

  // Whether ffmpeg has opened its output and put a frame there.
  bool is_running() const { return running_; }
  bool was_stuck() const { return stalled_; }
  std::uint64_t bytes_written() const { return bytes_written_; }

 private:
  bool put(const ByteWriter& header, ByteSpan data);
  void read_reports();
  void take_line(std::string line);
  void watch(const std::stop_token& stop);

  Job job_;
  std::unique_ptr<Process> process_;
  std::stop_callback<std::function<void()>> on_abort_;
  bool header_written_ = false;
  bool refused_input_ = false;

  std::atomic<int> idle_seconds_ = 0;
  std::atomic<bool> stalled_ = false;
  std::atomic<bool> running_ = false;
  std::atomic<std::uint64_t> bytes_written_ = 0;
  // Only `reader_` uses these two members until it ends.
  bool encoded_any_ = false;
  std::vector<std::string> complaints_;

  std::jthread watchdog_;
  // The reader starts last, because only ffmpeg's exit stops it. If a later member failed to construct,
  // joining the reader would wait for ever.
  std::jthread reader_;
};

}  // namespace framewire
