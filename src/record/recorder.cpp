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
#include "record/encoders.hpp"
#include "record/file_watch.hpp"
#include "record/recording.hpp"
#include "record/sound_track.hpp"
#include "record/start_queue.hpp"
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
  if (layout_for(options.encoder) == FrameLayout::kBgrx) {
    throw UsageError(fmt::format("{} loses nothing, so it cannot keep to a bit rate", options.encoder));
  }
}

// How long finish() waits. A file is worth waiting for. A stuck reader or server is not.
Duration time_to_finish(const Destination& destination) {
  if (destination.kind() != Destination::Kind::kFile) return 700ms;
  return destination.waits_for_reader() ? 3s : 20s;
}

}  // namespace

struct Recorder::Impl {
  Impl(const Feed& feed, const RecorderOptions& options, const std::stop_token& cancel)
      : hub(hub_of(feed)),
        log(options.log),
        duration_s(checked_duration_s(options)),
        format{layout_for(options.encoder), options.constant_rate},
        destination(options.target) {
    check_bitrate(options);
    destination.check_encoder(options.encoder);
    if (!options.ca_file.empty() && !destination.tls_endpoint()) {
      throw UsageError(fmt::format(
          "{} has no certificate to check: leave the CA file out, or publish to an rtmps:// or rtsps:// URL",
          destination.name()));
    }
    const std::stop_callback on_cancel(cancel, [this] { abort.request_stop(); });
    switch (destination.kind()) {
      case Destination::Kind::kStandardOutput:
        if ((!options.encoder.empty() && options.encoder != "rawvideo") || options.bits_per_second != 0) {
          throw UsageError(
              "the standard output gets raw video: give no bit rate, and no encoder but rawvideo");
        }
        start(make_standard_output_sink(log, abort.get_token()));
        break;
      case Destination::Kind::kStream:
        start(make_ffmpeg_sink(destination, options, abort.get_token()));
        break;
      case Destination::Kind::kFile:
        start_file(options);
        break;
    }
  }

  void start(std::unique_ptr<VideoSink> new_sink) {
    sink = std::move(new_sink);
    thread = std::jthread([this](const std::stop_token& stop) { run(stop); });
  }

  // A file's recording starts before the encoders are tried, and a StartQueue keeps the first frames. A
  // stream does not do that, since old frames would only delay it.
  void start_file(const RecorderOptions& options) {
    destination.check_file(options.overwrite);
    // A named pipe is not watched, since its reader keeps the data even if the name is deleted.
    if (!destination.waits_for_reader()) file_watch.emplace(destination, log);
    auto owned_queue = std::make_unique<StartQueue>(abort.get_token());
    StartQueue& queue = *owned_queue;
    start(std::move(owned_queue));
    try {
      queue.connect(make_ffmpeg_sink(destination, options, abort.get_token()));
    } catch (const std::exception&) {
      abort.request_stop();
      throw;
    }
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
    const std::lock_guard lock(mutex);
    stats.bytes_written = sink->bytes_written();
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
    const TimePoint start = Clock::now();
    Recording recording(*sink, first->picture.pixels.size, FrameRate::nearest(hub->fps()), start, duration_s,
                        format);
    std::optional<SoundTrack> sound;
    bool has_seen_sound = hub->sound().status().offered;
    if (has_seen_sound) {
      if (sound_mailbox) sound.emplace(*sound_mailbox, *sink, start, recording.max_length());
      if (!sound) log.warn("record: the standard output has no place for sound, so there is none");
    }
    const auto show = [&](const std::optional<Delivery>& delivery) {
      if (delivery) recording.show(*delivery);
    };
    show(std::exchange(first, std::nullopt));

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
  const RecordingFormat format;
  const Destination destination;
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
    : impl_(std::make_unique<Impl>(feed, options, stop)) {
  if (impl_->abort.stop_requested()) throw cancelled();
}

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
