#include "framewire/recorder.hpp"

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/log.hpp"
#include "feed/mailbox.hpp"
#include "framewire/error.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"
#include "record/recording.hpp"
#include "record/video_sink.hpp"

namespace framewire {
namespace {

// Ten years: it stands for "no end", and the clock can still count that far.
constexpr double kMaxDurationS = 10 * 365 * 86400.0;

double checked_duration_s(const RecorderOptions& options) {
  const double seconds = options.duration ? options.duration->count() : kMaxDurationS;
  if (!(seconds > 0 && seconds <= kMaxDurationS)) {
    throw UsageError("the duration must be more than 0 seconds and at most ten years");
  }
  return seconds;
}

std::unique_ptr<VideoSink> make_sink(const Destination& destination, const RecorderOptions& options,
                                     std::stop_source& abort, const std::stop_token& cancel) {
  const std::stop_callback on_cancel(cancel, [&] { abort.request_stop(); });
  if (destination.kind() != Destination::Kind::kStandardOutput) {
    return make_ffmpeg_sink(destination, options, abort.get_token());
  }
  if (!options.encoder.empty()) throw UsageError("the standard output gets raw video: leave the encoder out");
  return make_y4m_sink(abort.get_token());
}

}  // namespace

struct Recorder::Impl {
  Impl(const Feed& feed, const RecorderOptions& options, const std::stop_token& cancel)
      : hub(hub_of(feed)),
        log(options.log),
        duration_s(checked_duration_s(options)),
        destination(options.target),
        sink(make_sink(destination, options, abort, cancel)),
        thread([this](const std::stop_token& stop) { run(stop); }) {}

  void run(const std::stop_token& stop) {
    std::exception_ptr thrown;
    try {
      record(stop);
      sink->finish();
    } catch (const std::exception&) {
      thrown = std::current_exception();
    }
    const std::lock_guard lock(mutex);
    stats.bytes_written = sink->bytes_written();
    stats.ended = true;
    failure = std::move(thrown);
    ended.notify_all();
  }

  bool goes_on(const std::stop_token& stop) const {
    return !stop.stop_requested() && hub->state() != Status::State::kEnded;
  }

  void record(const std::stop_token& stop) {
    Mailbox mailbox(hub);
    std::optional<Delivery> first;
    while (!(first = mailbox.take(kNever, stop))) {
      if (!goes_on(stop)) throw Error("nothing was recorded, because there never was a picture");
    }
    Recording recording(*sink, first->picture.pixels.size, FrameRate::nearest(hub->fps()), Clock::now(),
                        duration_s);
    const auto show = [&](const std::optional<Delivery>& delivery) {
      if (delivery) recording.show(*delivery);
    };
    show(std::exchange(first, std::nullopt));

    while (recording.advance(Clock::now()) && goes_on(stop)) {
      publish(recording);
      sleep_until(recording.next_opens(), stop);
      show(mailbox.take(recording.repeat_at(), stop));
    }
    show(mailbox.take());
    recording.end(end_time(), abort.get_token());
    publish(recording);
  }

  void publish(const Recording& recording) {
    const std::lock_guard lock(mutex);
    stats = recording.stats();
  }

  TimePoint end_time() {
    const std::lock_guard lock(mutex);
    return std::min(stopped_at, Clock::now());
  }

  void finish() {
    std::unique_lock lock(mutex);
    stopped_at = std::min(stopped_at, Clock::now());
    thread.request_stop();
    // A file is worth waiting for. A stuck reader or server is not.
    const Duration grace = destination.kind() == Destination::Kind::kFile ? Duration(20s) : Duration(700ms);
    if (!ended.wait_for(lock, grace, [this] { return stats.ended; })) {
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
  std::stop_source abort;
  const std::unique_ptr<VideoSink> sink;

  std::mutex mutex;
  std::condition_variable ended;
  RecorderStats stats;
  std::exception_ptr failure;
  TimePoint stopped_at = kNever;
  bool finished = false;
  std::jthread thread;
};

Recorder::Recorder(const Feed& feed, const RecorderOptions& options) : Recorder(feed, options, {}) {}

Recorder::Recorder(const Feed& feed, const RecorderOptions& options, const std::stop_token& stop)
    : impl_(std::make_unique<Impl>(feed, options, stop)) {
  if (impl_->abort.stop_requested()) throw cancelled();
}

Recorder::~Recorder() {
  try {
    if (!impl_->finished) impl_->finish();
  } catch (const std::exception& error) {
    impl_->log.warn("{}", error.what());
  }
}

void Recorder::finish() { impl_->finish(); }

void Recorder::finish_unless_stopped(const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [this] { impl_->abort.request_stop(); });
  impl_->finish();
  if (stop.stop_requested()) throw cancelled();
}

RecorderStats Recorder::stats() const {
  const std::lock_guard lock(impl_->mutex);
  return impl_->stats;
}

}  // namespace framewire
