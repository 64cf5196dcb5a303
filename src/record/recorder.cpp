#include "framewire/recorder.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/explanation.hpp"
#include "base/log.hpp"
#include "feed/notice_mailbox.hpp"
#include "framewire/error.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"
#include "record/file_watch.hpp"
#include "record/recording.hpp"
#include "record/recording_encoder.hpp"
#include "record/sound_track.hpp"
#include "record/video_sink.hpp"

namespace framewire {
namespace {

// Ten years stands for "no end", and the clock can still count that far.
constexpr double kMaxDurationS = 10 * 365 * 86400.0;

double checked_duration_s(const RecorderOptions& options) {
  const double seconds = options.duration ? options.duration->count() : kMaxDurationS;
  if (!(seconds > 0 && seconds <= kMaxDurationS)) {
    throw UsageError("the duration must be more than 0 seconds and at most ten years");
  }
  return seconds;
}

void check_bitrate(const RecorderOptions& options) {
  if (options.bits_per_second == 0) return;
  if (options.bits_per_second < 100'000 || options.bits_per_second > 2'000'000'000) {
    throw UsageError("the bit rate must be from 100 kbit/s to 2 Gbit/s");
  }
  if (ffmpeg::family_of(options.encoder).is_lossless) {
    throw UsageError(fmt::format("{} loses nothing, so it cannot keep to a bit rate", options.encoder));
  }
}

void check_for(const Destination& destination, const RecorderOptions& options) {
  check_bitrate(options);
  destination.check_encoder(options.encoder);
  if (options.constant_rate && options.variable_rate)
    throw UsageError("the rate can be constant or variable, but not both");
  if (!options.ca_file.empty() && !destination.tls_endpoint()) {
    throw UsageError(fmt::format(
        "{} has no certificate to check: leave the CA file out, or publish to an rtmps:// or rtsps:// URL",
        destination.name()));
  }
  if (destination.kind() == Destination::Kind::kFile) destination.check_file(options.overwrite);
  const bool names_codec = !options.encoder.empty() && options.encoder != "rawvideo";
  if (destination.kind() == Destination::Kind::kStandardOutput &&
      (names_codec || options.bits_per_second != 0 || options.variable_rate)) {
    throw UsageError(
        "the standard output gets raw video at a constant rate: give no bit rate, no variable rate, and no "
        "encoder but rawvideo");
  }
}

RecordingFormat format_for(const Destination& destination, const RecorderOptions& options) {
  return {.layout = ffmpeg::family_of(options.encoder).layout(),
          .has_constant_rate = has_constant_rate(destination, options),
          .has_even_start = destination.kind() == Destination::Kind::kFile};
}

// How long finish() waits. A file is worth waiting for. A stuck reader or server is not.
Duration time_to_finish(const Destination& destination) {
  if (destination.kind() != Destination::Kind::kFile) return 1s;
  return destination.waits_for_reader() ? 3s : 20s;
}

}  // namespace

struct Recorder::Impl {
  Impl(const Feed& feed, const RecorderOptions& options, const std::stop_token& cancel)
      : hub(hub_of(feed)),
        log(options.log),
        duration_s(checked_duration_s(options)),
        destination(options.target),
        format(format_for(destination, options)) {
    check_for(destination, options);
    if (cancel.stop_requested()) throw cancelled();
    sink = make_sink(options, cancel);
    if (cancel.stop_requested()) throw cancelled();
    // A named pipe is not watched, since its reader keeps the data even if the name is deleted.
    if (destination.kind() == Destination::Kind::kFile && !destination.waits_for_reader())
      file_watch.emplace(destination, log);
    thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  std::unique_ptr<VideoSink> make_sink(const RecorderOptions& options, const std::stop_token& cancel) const {
    if (!takes_sound()) return make_standard_output_sink(format.layout, log, abort.get_token());
    // A driver can hang in its trial, and Media Foundation refuses to work on the thread of a user interface.
    constexpr auto kLongestTrial = 3s;
    const auto make = [make_any = is_stream() ? make_stream_sink : make_file_sink, place = destination,
                       options, token = abort.get_token()] { return make_any(place, options, token, {}); };
    return run_until_stopped(make, cancel, kLongestTrial);
  }

  void run(const std::stop_token& stop) {
    std::exception_ptr thrown;
    std::string problem;
    try {
      record(stop);
      sink->finish();
      if (file_watch) file_watch->throw_if_gone();
    } catch (const std::exception& error) {
      thrown = std::current_exception();
      problem = explanation_of(error);
    }
    const std::uint64_t bytes_written = sink->bytes_written();
    // A pipe's reader sees the end only once the file is closed.
    sink.reset();
    const std::lock_guard lock(mutex);
    stats.bytes_written = bytes_written;
    stats.ended = true;
    stats.problem = std::move(problem);
    failure = std::move(thrown);
    ended.notify_all();
  }

  bool is_stream() const { return destination.kind() == Destination::Kind::kStream; }
  bool takes_sound() const { return destination.kind() != Destination::Kind::kStandardOutput; }
  bool feed_has_ended() const { return hub->state() == Status::State::kEnded; }
  bool goes_on(const std::stop_token& stop) const { return !stop.stop_requested() && !feed_has_ended(); }

  void record(const std::stop_token& stop) {
    NoticeMailbox mailbox(hub);
    mailbox.set_notices(is_stream());
    mailbox.request_analysis({.yuv = format.layout == FrameLayout::kI420});
    // The sound mailbox is made at the start, so that the devices open while the first picture is awaited.
    std::optional<SoundMailbox> sound_mailbox;
    if (takes_sound()) sound_mailbox.emplace(hub, SoundTrack::mailbox_options());
    std::optional<Delivery> first;
    while (!(first = mailbox.take(kNever, stop))) {
      if (!goes_on(stop)) throw Error("nothing was recorded, because there never was a picture");
    }
    bool has_seen_sound = hub->sound().status().offered;
    if (has_seen_sound && !takes_sound())
      log.warn("record: the standard output has no place for sound, so there is none");
    const VideoFormat video{.size = VideoFrame::size_for(first->picture.pixels.size, format.layout),
                            .rate = FrameRate::nearest(hub->fps()),
                            .has_sound = has_seen_sound && takes_sound()};
    sink->open(video);

    const TimePoint start = Clock::now();
    Recording recording(*sink, video.size, video.rate, start, duration_s, format);
    std::optional<SoundTrack> sound;
    if (video.has_sound) sound.emplace(*sound_mailbox, *sink, start, recording.max_length());
    const auto show = [&](const std::optional<Delivery>& delivery) {
      if (delivery) recording.show(*delivery);
    };
    show(std::exchange(first, std::nullopt));
    // The sink may have waited long for its reader.
    if (!feed_has_ended()) show(mailbox.take());
    mailbox.set_notices(true);

    while (recording.advance(Clock::now()) && goes_on(stop)) {
      publish(recording);
      if (!has_seen_sound && hub->sound().status().offered) {
        has_seen_sound = true;
        log.warn("record: there is sound now, but this recording began without it and has no track for it");
      }
      const TimePoint sound_due = sleep_and_write_sound(recording.next_opens(), sound, stop);
      const std::optional<Delivery> delivery = mailbox.take(std::min(recording.repeat_at(), sound_due), stop);
      if (!feed_has_ended()) show(delivery);
    }
    show(last_picture(mailbox));
    recording.end(end_time(), abort.get_token());
    if (sound) {
      // With a set duration, the last frame is written as its slot begins, so that slot's sound is still to
      // come.
      while (goes_on(stop) && !sound->is_complete(Clock::now()))
        sleep_until(sound->write(Clock::now()), stop);
      sound->end(recording.stats().recorded, Clock::now());
    }
    publish(recording);
  }

  // Sleeps until `until`, and wakes to write sound whenever some is due. Returns when the next sound is due.
  static TimePoint sleep_and_write_sound(TimePoint until, std::optional<SoundTrack>& sound,
                                         const std::stop_token& stop) {
    TimePoint due = kNever;
    do {
      if (sound) due = sound->write(Clock::now());
    } while (sleep_until(std::min(until, due), stop) && due < until);
    return due;
  }

  // A stream's watchers go on seeing its last frame, so that frame is a notice that hides the picture. A file
  // ends on the picture itself.
  std::optional<Delivery> last_picture(NoticeMailbox& mailbox) const {
    if (is_stream()) {
      mailbox.set_own_notice(Notice::of_end());
      return mailbox.take();
    }
    std::optional<Delivery> delivery = mailbox.take();
    if (!feed_has_ended()) return delivery;
    mailbox.set_notices(false);
    return mailbox.take();
  }

  void publish(const Recording& recording) {
    RecorderStats newest = recording.stats();
    if (file_watch) newest.problem = file_watch->problem(Clock::now());
    const std::lock_guard lock(mutex);
    stats = std::move(newest);
  }

  TimePoint end_time() {
    const std::lock_guard lock(mutex);
    return std::min(stopped_at, Clock::now());
  }

  void finish() {
    std::unique_lock lock(mutex);
    stopped_at = std::min(stopped_at, Clock::now());
    thread.request_stop();
    if (!ended.wait_for(lock, time_to_finish(destination), [this] { return stats.ended; })) {
      abort.request_stop();
      ended.wait(lock, [this] { return stats.ended; });
    }
    finished = true;
    if (failure) std::rethrow_exception(failure);
  }

  const std::shared_ptr<Hub> hub;
  const Log log;
  const double duration_s;
  const Destination destination;
  const RecordingFormat format;
  std::stop_source abort;
  std::unique_ptr<VideoSink> sink;
  std::optional<FileWatch> file_watch;

  std::mutex mutex;
  std::condition_variable ended;
  RecorderStats stats;
  std::exception_ptr failure;
  TimePoint stopped_at = kNever;
  bool finished = false;
  std::jthread thread;
};

Recorder::Recorder(const Feed& feed, const RecorderOptions& options, const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(feed, options, stop)) {}

Recorder::~Recorder() {
  try {
    if (!impl_->finished) impl_->finish();
  } catch (const std::exception& error) {
    impl_->log.warn("{}", explanation_of(error));
  }
}

void Recorder::finish() { impl_->finish(); }

void Recorder::finish_unless_stopped(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { impl_->abort.request_stop(); });
  try {
    impl_->finish();
  } catch (const Error&) {
    if (!stop.stop_requested()) throw;
  }
  if (stop.stop_requested()) throw cancelled();
}

RecorderStats Recorder::stats() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->stats;
}

}  // namespace framewire
