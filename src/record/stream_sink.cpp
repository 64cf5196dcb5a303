#include "os/abandonable.hpp"
#include "os/timer.hpp"
#include "record/recording_encoder.hpp"
#include "record/tunnel.hpp"

namespace framewire {
namespace {

constexpr auto kRetryInterval = 1s;
// A server drops the frames that it still holds when we hang up. An SRT peer holds each back, by default for
// 120 ms, and others have a queue for each watcher.
constexpr auto kTimeToPassOnTheEnd = 300ms;
// FFmpeg notices an abort within this time, unless it is looking up a name.
constexpr auto kTimeToNoticeAbort = 300ms;

// Publishes a stream, over as many connections as that takes. Each connection has tracks of its own, whose
// time starts at 0.
class StreamSink final : public VideoSink {
 public:
  StreamSink(const Destination& destination, const RecorderOptions& options, std::stop_token abort,
             const SinkTimeouts& timeouts)
      : destination_(destination),
        waits_for_server_(options.waits_for_server),
        timeouts_(timeouts),
        log_(options.log),
        abort_(std::move(abort)),
        open_tunnel_(destination.tls_endpoint()
                         ? tunnels_to(*destination.tls_endpoint(), options.ca_file, abort_)
                         : nullptr),
        encoder_(destination, options) {}

  void open(const VideoFormat& format) override {
    format_ = format;
    encoder_.announce(format);
    connect();
  }

  bool can_catch_up() const override { return muxer_ && tracks_->can_catch_up(); }

  bool write(const VideoFrame& frame, std::int64_t slot, bool is_repeat) override {
    if (!muxer_) {
      const TimePoint start = Clock::now();
      if (start < retry_at_ || abort_.stop_requested()) return false;
      connect();
      // A watcher is not shown the time that connecting took, which for a listener can be hours.
      first_fresh_slot_ =
          slot + static_cast<std::int64_t>(to_seconds(Clock::now() - start) * format_.rate.fps());
    }
    return muxer_ && slot >= first_fresh_slot_ && send([&] { tracks_->write(frame, slot, is_repeat); });
  }

  void write_sound(SampleSpan samples, SoundDuration position) override {
    if (muxer_) send([&] { tracks_->write_sound(samples, position); });
  }

  void finish() override {
    if (muxer_) send([&] { hang_up(); });
    if (state_ == State::kUntried) throw nothing_recorded();
    // A listener's reader may leave when it likes.
    if (state_ == State::kBroken && !destination_.waits_for_reader()) {
      throw Error(fmt::format("the stream to {} was lost before its end ({})", destination_.name(), cause_));
    }
  }

  std::uint64_t bytes_written() const override { return bytes_written_; }

  std::string outage() const override {
    if (cause_.empty() || destination_.waits_for_reader()) return "";
    return fmt::format("{} {} ({}); trying again every second",
                       state_ == State::kUntried ? "waiting for" : "lost", destination_.name(), cause_);
  }

 private:
  enum class State { kUntried, kWorking, kBroken };

  void connect() {
    tracks_ = encoder_.open(format_, [this](const AVPacket& packet, int track) {
      muxer_->write_interleaved(packet, track);
      bytes_written_ += packet.size;
    });
    if (open_tunnel_) tunnel_ = open_tunnel_();
    const bool has_connected = send([&] {
      const Duration timeout = destination_.waits_for_reader() ? encoder_.reader_timeout() : timeouts_.stream;
      auto muxer = std::make_shared<ffmpeg::Muxer>(
          destination_.stream_settings(tunnel_ ? tunnel_->port() : 0), tracks_->encoders());
      const auto connected = [muxer, abort = abort_, timeout, write_timeout = timeouts_.stream] {
        muxer->connect(abort, timeout, write_timeout);
        return muxer;
      };
      muxer_ = run_until_stopped(connected, abort_, kTimeToNoticeAbort);
    });
    if (!has_connected) return;
    if (state_ == State::kBroken) log_.info("record: publishing to {} again", destination_.name());
    state_ = State::kWorking;
    cause_.clear();
  }

  void hang_up() {
    tracks_->finish();
    // RTSP's trailer is what hangs up, while the other formats' trailers only write what is left.
    muxer_->flush();
    if (!destination_.is_rtsp()) muxer_->finish();
    sleep_until(Clock::now() + kTimeToPassOnTheEnd, abort_);
    if (destination_.is_rtsp()) muxer_->finish();
    const TimePoint linger_end = Clock::now() + Destination::kSrtLinger;
    muxer_.reset();
    // SRT takes 5 s to miss a peer, so only this shows one that has just gone.
    if (destination_.is_srt() && Clock::now() >= linger_end) warn_of_cut_end();
    if (tunnel_ && !tunnel_->drain()) throw Error("the server did not take the end of the stream");
  }

  // Returns whether the step has worked. Throws if it failed in a way that another connection would not mend.
  template <typename Step>
  bool send(Step step) {
    try {
      step();
      return true;
    } catch (const Error& error) {
      muxer_.reset();
      note_failure(cause_of(error));
      return false;
    }
  }

  // FFmpeg sees only that its connection to a tunnel has closed, so the tunnel's failure is the cause.
  std::string cause_of(const Error& error) {
    const std::unique_ptr<Tunnel> tunnel = std::move(tunnel_);
    const Error cause = tunnel ? tunnel->failure().value_or(error) : error;
    if (cause.code() != ErrorCode::kUntrustedServer) return destination_.redact(cause.what());
    throw Error(
        ErrorCode::kUntrustedServer,
        fmt::format("the certificate of {} was refused ({}): it must be current, name the URL's host, and "
                    "come from one of the system's authorities or, if one is given, from the CA file's",
                    destination_.name(), cause.what()));
  }

  void note_failure(const std::string& cause) {
    const std::string& name = destination_.name();
    if (abort_.stop_requested()) {
      if (state_ == State::kUntried) throw nothing_recorded();
      if (state_ == State::kWorking) warn_of_cut_end();
      return;
    }
    // A stream that has never worked most likely has a wrong address or password, which trying again does not
    // mend.
    if (state_ == State::kUntried && !waits_for_server_) {
      if (destination_.waits_for_reader()) cause_ = cause;
      throw destination_.waits_for_reader()
          ? nothing_recorded()
          : Error(fmt::format("cannot publish to {} ({}): check the URL, and that the server runs", name,
                              cause));
    }
    retry_at_ = Clock::now() + kRetryInterval;
    if (state_ == State::kWorking) state_ = State::kBroken;
    if (!std::exchange(cause_, cause).empty()) return;
    if (state_ == State::kUntried) return log_.info("record: waiting for {} ({})", name, cause);
    log_.warn("record: lost {} ({}); {}", name, cause,
              destination_.waits_for_reader() ? "waiting for the next reader" : "trying again every second");
  }

  void warn_of_cut_end() const {
    log_.warn("record: {} did not take the end of the stream in time", destination_.name());
  }

  Error nothing_recorded() const {
    const std::string& name = destination_.name();
    return Error(fmt::format(
        "nothing was recorded, because {}{}",
        destination_.waits_for_reader() ? "no reader connected to " + name : name + " never took the stream",
        cause_.empty() ? "" : " (" + cause_ + ")"));
  }

  const Destination destination_;
  const bool waits_for_server_;
  const SinkTimeouts timeouts_;
  const Log log_;
  const std::stop_token abort_;
  const OpenTunnel open_tunnel_;
  const RecordingEncoder encoder_;

  VideoFormat format_;
  State state_ = State::kUntried;
  std::string cause_;  // why the last connection failed, until another works
  TimePoint retry_at_;
  std::int64_t first_fresh_slot_ = 0;
  std::uint64_t bytes_written_ = 0;
  std::unique_ptr<Tunnel> tunnel_;
  std::unique_ptr<Tracks> tracks_;
  std::shared_ptr<ffmpeg::Muxer> muxer_;  // null without a connection
};

}  // namespace

std::unique_ptr<VideoSink> make_stream_sink(const Destination& destination, const RecorderOptions& options,
                                            const std::stop_token& abort, const SinkTimeouts& timeouts) {
  return std::make_unique<StreamSink>(destination, options, abort, timeouts);
}

}  // namespace framewire
