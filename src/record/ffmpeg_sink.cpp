#include "framewire/error.hpp"
#include "os/timer.hpp"
#include "record/encoders.hpp"
#include "record/ffmpeg.hpp"
#include "record/mp4_index.hpp"
#include "record/tunnel.hpp"
#include "record/video_sink.hpp"

namespace framewire {
namespace {

constexpr auto kRetryInterval = 1s;
// An SRT peer holds each packet back, by default for 120 ms, and drops those that it holds when we hang up.
constexpr auto kSrtPlayoutTime = 300ms;
// Above this, ffmpeg takes the rate of an MP4 that is mostly still for a mistake.
constexpr double kMaxBelievedMp4Fps = 210;
// The AAC encoder puts this much before its first sample. Our sound starts that much later, so that the
// priming does not fall before time 0, which some containers would mend by moving the video.
constexpr SoundDuration kAacPriming{1024};
// How far the sound may run ahead of the frames while ffmpeg connects, when frames are not yet timed by the
// clock.
constexpr SoundDuration kFurthestSoundAhead = 100ms;

// A reader may come at any time until the recording is over.
std::optional<std::chrono::seconds> reader_timeout(const Destination& destination,
                                                   const RecorderOptions& options) {
  if (!destination.waits_for_reader()) return std::nullopt;
  if (!options.duration) return std::chrono::seconds::max();
  constexpr auto kTimeToStart = 5s;
  return std::chrono::ceil<std::chrono::seconds>(*options.duration) + kTimeToStart;
}

// Writes a file with one run of ffmpeg, or publishes a stream with as many runs as it takes.
class FfmpegSink final : public VideoSink {
 public:
  FfmpegSink(Destination destination, const RecorderOptions& options, std::stop_token abort,
             Duration watchdog_tick)
      : destination_(std::move(destination)),
        options_(options),
        reader_timeout_(reader_timeout(destination_, options)),
        watchdog_tick_(watchdog_tick),
        log_(options.log),
        abort_(std::move(abort)),
        open_tunnel_(destination_.tls_endpoint()
                         ? tunnels_to(*destination_.tls_endpoint(), options.ca_file, abort_)
                         : nullptr),
        encoder_(options.encoder, log_, abort_) {}

  bool needs_every_slot() const override { return false; }

  bool write(const VideoFrame& frame, FrameRate rate, std::int64_t slot) override {
    if (!ffmpeg_) {
      if (Clock::now() < retry_at_ || abort_.stop_requested()) return false;
      start(frame, rate);
      next_slot_ = 0;
      next_sound_ = kAacPriming;
    }
    // The time that ffmpeg takes to connect is cut out of the stream, so that a watcher does not sit through
    // it.
    if (next_slot_ == 0 || (is_stream() && !ffmpeg_->is_running())) first_slot_ = slot - next_slot_;
    next_slot_ = slot - first_slot_ + 1;
    const bool written = ffmpeg_->write(frame, slot - first_slot_);
    notice_if_running();
    if (!written) end_broken_run();
    return written;
  }

  void add_sound_track() override { has_sound_ = true; }

  void write_sound(SampleSpan samples, SoundDuration position) override {
    if (!ffmpeg_) return;
    position -= time_of(first_slot_);
    if (is_stream() && !ffmpeg_->is_running()) {
      samples = first_of(samples, time_of(next_slot_) + kFurthestSoundAhead - position);
    }
    samples = without_first(samples, next_sound_ - position);
    if (samples.empty()) return;
    // Players close a hole in the sound, and so would play all that follows too early.
    const Samples hole(static_cast<std::size_t>(std::max(position - next_sound_, SoundDuration{}).count()));
    if (!append_sound(hole) || !append_sound(samples)) end_broken_run();
  }

  void finish() override {
    if (ffmpeg_ && destination_.is_srt()) end_srt_run();
    if (ffmpeg_) end_run();
    if (state_ == State::kUntried) throw nothing_recorded();
    // A listener's reader may leave when it likes.
    if (state_ == State::kBroken && !destination_.waits_for_reader()) {
      throw Error(fmt::format("the stream to {} was lost before its end ({})", destination_.name(), cause_));
    }
    if (std::error_code ignored; destination_.is_mp4() && is_regular_file(destination_.file(), ignored))
      add_index();
  }

  std::uint64_t bytes_written() const override {
    return earlier_bytes_ + (ffmpeg_ ? ffmpeg_->bytes_written() : 0);
  }

  std::string outage() const override {
    if (cause_.empty() || destination_.waits_for_reader()) return "";
    return fmt::format("{} {} ({}); trying again every second",
                       state_ == State::kUntried ? "waiting for" : "lost", destination_.name(), cause_);
  }

 private:
  enum class State { kUntried, kWorking, kBroken };

  bool is_stream() const { return destination_.kind() == Destination::Kind::kStream; }

  SoundDuration time_of(std::int64_t slot) const {
    return SoundDuration(slot * kSoundRateHz * rate_.seconds / rate_.frames);
  }

  bool append_sound(SampleSpan samples) {
    const SoundDuration position = next_sound_;
    next_sound_ += length_of(samples);
    return samples.empty() || ffmpeg_->write_sound(samples, position);
  }

  void start(const VideoFrame& frame, FrameRate rate) {
    const Size size = frame.size();
    rate_ = rate;
    const VideoEncoder encoder = encoder_.for_size(size);
    if (state_ == State::kUntried && retry_at_ == TimePoint{}) {
      log_.info("record: {}x{} at {:.5g} fps with {}{} to {}", size.width, size.height, rate.fps(),
                encoder.name, has_sound_ ? ", and sound," : "", destination_.name());
      if (destination_.waits_for_reader()) log_.info("record: it starts when a reader connects");
      if (destination_.is_mp4() && rate.fps() > kMaxBelievedMp4Fps) {
        log_.info(
            "record: ffmpeg converts an MP4 of this rate at its average rate; a .mkv file keeps every frame");
      }
    }
    // A file gets a longer timeout, and no second try.
    Ffmpeg::Job job{
        .rate = rate,
        .layout = frame.layout(),
        .has_sound = has_sound_,
        .arguments = encoder.arguments({rate, is_stream(), options_.bits_per_second, options_.constant_rate}),
        .timeout = is_stream() ? 10s : 60s,
        .reader_timeout = reader_timeout_,
        .filter_line =
            [this](std::string line) {
              line = destination_.redact(std::move(line));
              log_.debug("ffmpeg: {}", line);
              return line;
            },
        .watchdog_tick = watchdog_tick_};
    const auto add = [&](const std::vector<std::string>& more) {
      job.arguments.insert(job.arguments.end(), more.begin(), more.end());
    };
    if (has_sound_) add(destination_.ffmpeg_sound_arguments());
    if (open_tunnel_) tunnel_ = open_tunnel_();
    add(destination_.ffmpeg_arguments(options_.overwrite, tunnel_ ? tunnel_->port() : 0));
    ffmpeg_.emplace(std::move(job), abort_);
  }

  void notice_if_running() {
    if (ffmpeg_->is_running()) note_working();
  }

  void note_working() {
    if (state_ == State::kBroken) log_.info("record: publishing to {} again", destination_.name());
    state_ = State::kWorking;
    cause_.clear();
  }

  // Throws if the run failed in a way that another run would not mend.
  void end_run() {
    std::optional<std::string> problem = ffmpeg_->finish();
    notice_if_running();
    const bool nobody_came = destination_.waits_for_reader() && ffmpeg_->was_stuck();
    earlier_bytes_ += ffmpeg_->bytes_written();
    ffmpeg_.reset();
    if (tunnel_) problem = close_tunnel(std::move(problem));
    if (!problem) return note_working();
    if (state_ == State::kUntried && (nobody_came || abort_.stop_requested())) throw nothing_recorded();
    note_failure(*problem);
  }

  void end_srt_run() {
    sleep_until(Clock::now() + kSrtPlayoutTime, abort_);
    const TimePoint linger_end = Clock::now() + Destination::kSrtLinger;
    end_run();
    // SRT takes 5 s to miss a peer, so only this shows one that has just gone.
    if (state_ == State::kWorking && Clock::now() >= linger_end) warn_of_cut_end();
  }

  void warn_of_cut_end() const {
    log_.warn("record: {} did not take the end of the stream in time", destination_.name());
  }

  // ffmpeg sees only that its connection has closed, so the tunnel's failure replaces ffmpeg's as the cause.
  std::optional<std::string> close_tunnel(std::optional<std::string> ffmpeg_problem) {
    const std::unique_ptr<Tunnel> tunnel = std::move(tunnel_);
    if (!ffmpeg_problem && !tunnel->drain()) return "the server did not take the end of the stream";
    const std::optional<Error> failure = tunnel->failure();
    if (!failure) return ffmpeg_problem;
    if (failure->code() != ErrorCode::kUntrustedServer) return destination_.redact(failure->what());
    throw Error(
        ErrorCode::kUntrustedServer,
        fmt::format("the certificate of {} was refused ({}): it must be current, name the URL's host, and "
                    "come from one of the system's authorities or, if one is given, from the CA file's",
                    destination_.name(), failure->what()));
  }

  void note_failure(const std::string& problem) {
    const std::string& name = destination_.name();
    if (!is_stream()) {
      throw Error(fmt::format("the recording to {} broke off ({})", name,
                              abort_.stop_requested() ? "ffmpeg took too long to finish it" : problem));
    }
    if (abort_.stop_requested()) {
      if (state_ == State::kWorking) warn_of_cut_end();
      return;
    }
    // A stream that has never worked most likely has a wrong address or password, which trying again does not
    // mend.
    if (state_ == State::kUntried && !options_.waits_for_server) {
      throw Error(
          fmt::format("cannot publish to {} ({}): check the URL, and that the server runs", name, problem));
    }
    if (state_ == State::kWorking) state_ = State::kBroken;
    cause_ = problem;
  }

  // Ends a run that takes no more input, and sets the time of the next run.
  void end_broken_run() {
    notice_if_running();
    const bool is_news = cause_.empty();
    end_run();
    retry_at_ = Clock::now() + kRetryInterval;
    if (!is_news || cause_.empty()) return;
    const std::string& name = destination_.name();
    if (state_ == State::kUntried) {
      log_.info("record: waiting for {} ({})", name, cause_);
    } else {
      log_.warn(
          "record: lost {} ({}); {}", name, cause_,
          destination_.waits_for_reader() ? "waiting for the next reader" : "trying again every second");
    }
  }

  Error nothing_recorded() const {
    const std::string& name = destination_.name();
    if (!cause_.empty()) {
      return Error(fmt::format("nothing was recorded, because {} never took the stream ({})", name, cause_));
    }
    return Error(fmt::format(
        "nothing was recorded, because {} {}",
        destination_.waits_for_reader() ? "no reader connected to" : "ffmpeg had not yet opened", name));
  }

  void add_index() {
    try {
      mp4::add_index(destination_.file(), abort_);
    } catch (const std::runtime_error& error) {
      log_.warn("record: {} plays, but its header gives no length, since no index could be added ({})",
                destination_.name(), error.what());
    }
  }

  const Destination destination_;
  const RecorderOptions options_;
  const std::optional<std::chrono::seconds> reader_timeout_;
  const Duration watchdog_tick_;
  const Log log_;
  const std::stop_token abort_;
  const OpenTunnel open_tunnel_;
  EncoderChoice encoder_;

  bool has_sound_ = false;
  FrameRate rate_;
  State state_ = State::kUntried;
  std::string cause_;  // why the last run failed, until another works
  TimePoint retry_at_;
  std::int64_t first_slot_ = 0;  // the recording's slot at which this run's time starts
  std::int64_t next_slot_ = 0;   // in this run's time
  SoundDuration next_sound_{};   // in this run's time
  std::uint64_t earlier_bytes_ = 0;
  std::unique_ptr<Tunnel> tunnel_;
  std::optional<Ffmpeg> ffmpeg_;
};

}  // namespace

std::unique_ptr<VideoSink> make_ffmpeg_sink(const Destination& destination, const RecorderOptions& options,
                                            const std::stop_token& abort, Duration watchdog_tick) {
  return std::make_unique<FfmpegSink>(destination, options, abort, watchdog_tick);
}

}  // namespace framewire
