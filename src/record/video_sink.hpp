#pragma once

#include <cstdint>
#include <memory>
#include <stop_token>
#include <string>

#include "base/log.hpp"
#include "feed/cadence.hpp"
#include "framewire/recorder.hpp"
#include "record/destination.hpp"
#include "record/video_frame.hpp"
#include "sound/samples.hpp"

namespace framewire {

// Takes a recording's frames, which all have one size and rate. A failure throws Error and ends the
// recording. Only one thread may use a sink.
class VideoSink {
 public:
  virtual ~VideoSink() = default;

  // Whether the format has no times, so that each slot needs a frame.
  virtual bool needs_every_slot() const = 0;
  // Whether players take the rate from the times of the first frames, which must then fill every slot.
  virtual bool needs_even_start() const { return false; }
  // Blocks while the encoder or reader is busy. Slots rise from 0. Returns false if the frame had to be
  // dropped.
  virtual bool write(const VideoFrame& frame, FrameRate rate, std::int64_t slot) = 0;
  // Call this before the first frame. A format that has no place for sound ignores this call and
  // write_sound().
  virtual void add_sound_track() {}
  // The blocks follow each other without a gap. `position` counts from the time of slot 0.
  virtual void write_sound(SampleSpan /*samples*/, SoundDuration /*position*/) {}
  virtual void finish() = 0;
  virtual std::uint64_t bytes_written() const = 0;
  // Why frames are being dropped while a stream's server is away; empty otherwise.
  virtual std::string outage() const { return ""; }
};

// A stop of `abort` ends a call that blocks. Both functions throw as Recorder's constructor does.
std::unique_ptr<VideoSink> make_standard_output_sink(const Log& log, const std::stop_token& abort);
std::unique_ptr<VideoSink> make_ffmpeg_sink(const Destination& destination, const RecorderOptions& options,
                                            const std::stop_token& abort, Duration watchdog_tick = 1s);

}  // namespace framewire
