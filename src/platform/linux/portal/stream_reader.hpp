#pragma once

#include <optional>

#include "framewire/capture.hpp"
#include "platform/linux/portal/damage_checker.hpp"
#include "platform/linux/portal/stream.hpp"

namespace framewire::portal {

// Makes grabs from one stream, and gets a picture out of a stream that is silent. The reader never waits, and
// leaves the stream inactive when it is destroyed.
class StreamReader {
 public:
  // Only the options' region counts. `has_shown` says whether an earlier reader got a picture.
  StreamReader(Stream& stream, CaptureOptions options, bool has_shown);
  StreamReader(const StreamReader&) = delete;
  StreamReader& operator=(const StreamReader&) = delete;
  ~StreamReader() { stream_.set_active(false); }

  bool has_format();
  // Returns what is new, if anything. poll() must be called again at next_poll(), if the stream does not
  // change before. Throws SourceFailure if the region does not fit.
  std::optional<Grab> poll();
  TimePoint next_poll() const;
  // Whether the last poll() has seen the newest picture that the compositor has sent.
  bool is_current() const { return has_picture_ && !may_be_stale_; }
  // Makes the stream inactive until the next poll(), after which a whole picture comes.
  void suspend();

  double refresh_hz() const { return refresh_hz_.value_or(0); }
  bool uses_dma_buf() const { return uses_dma_buf_; }

 private:
  static constexpr Duration kFirstPictureTimeout = 200ms;

  void note(const Stream::State& state);
  void ask_for_frame();
  void stop_asking_for_frames();
  void rest_until(TimePoint time);
  std::optional<Grab> take(Reception& reception);

  Stream& stream_;
  CaptureOptions options_;
  bool has_shown_;
  std::optional<double> refresh_hz_;
  bool uses_dma_buf_ = false;
  bool has_picture_ = false;
  bool may_be_stale_ = false;  // The newest picture that came may not be the newest there is.
  TimePoint ask_for_frame_at_;
  Duration picture_timeout_ = kFirstPictureTimeout;
  DamageChecker checker_;
  TimePoint picture_time_{};  // of the last one taken
  Cursor shown_cursor_;
};

}  // namespace framewire::portal
