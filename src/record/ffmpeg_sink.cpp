#include "framewire/error.hpp"
#include "record/encoders.hpp"
#include "record/ffmpeg.hpp"
#include "record/video_sink.hpp"

namespace framewire {
namespace {

constexpr auto kRetryInterval = 1s;

// Writes a file with one run of ffmpeg, or publishes a stream with as many as it takes.
class FfmpegSink final : public VideoSink {
 public:
  FfmpegSink(Destination destination, const RecorderOptions& options, std::stop_token abort)
      : destination_(std::move(destination)),
        overwrite_(options.overwrite),
        log_(options.log),
        abort_(std::move(abort)),
        encoder_(options.encoder, log_, abort_) {}

  bool needs_every_slot() const override { return false; }

  bool write(const YuvImage& frame, FrameRate rate, std::int64_t slot) override {
    if (!ffmpeg_) {
      if (Clock::now() < retry_at_ || abort_.stop_requested()) return false;
      start(frame.size(), rate);
      first_slot_ = slot;
    }
    const bool written = ffmpeg_->write(frame, slot - first_slot_);
    if (ffmpeg_->is_running() && std::exchange(state_, State::kWorking) == State::kBroken) {
      log_.info("record: publishing to {} again", destination_.name());
    }
    if (!written) finish();
    return written;
  }

  void finish() override {
    if (!ffmpeg_) return;
    const std::optional<std::string> problem = ffmpeg_->finish();
    earlier_bytes_ += ffmpeg_->bytes_written();
    ffmpeg_.reset();
    if (problem) handle(*problem);
  }

  std::uint64_t bytes_written() const override {
    return earlier_bytes_ + (ffmpeg_ ? ffmpeg_->bytes_written() : 0);
  }

 private:
  enum class State { kUntried, kWorking, kBroken };

  bool is_stream() const { return destination_.kind() == Destination::Kind::kStream; }

  void start(Size size, FrameRate rate) {
    const std::string encoder = encoder_.name_for(size);
    if (state_ == State::kUntried) {
      log_.info("record: {}x{} at {:.5g} fps with {} to {}", size.width, size.height, rate.fps(), encoder,
                destination_.name());
    }
    // A new watcher of a stream waits for a key frame. A file gets more patience, and no second try.
    Ffmpeg::Job job{.rate = rate,
                    .arguments = encoder_arguments(encoder, rate, is_stream() ? 1 : 2),
                    .patience = is_stream() ? 10s : 60s,
                    .filter_line = [this](std::string line) {
                      line = destination_.redact(std::move(line));
                      log_.debug("ffmpeg: {}", line);
                      return line;
                    }};
    const std::vector<std::string> output = destination_.ffmpeg_arguments(overwrite_);
    job.arguments.insert(job.arguments.end(), output.begin(), output.end());
    ffmpeg_.emplace(std::move(job), abort_);
  }

  void handle(const std::string& problem) {
    const std::string& name = destination_.name();
    if (!is_stream()) {
      throw Error(fmt::format("the recording to {} broke off ({})", name,
                              abort_.stop_requested() ? "ffmpeg took too long to finish it" : problem));
    }
    if (abort_.stop_requested()) return;
    // What never worked is most likely a wrong address or password, which trying again does not mend.
    if (state_ == State::kUntried) {
      throw Error(
          fmt::format("cannot publish to {} ({}): check the URL, and that the server runs", name, problem));
    }
    if (std::exchange(state_, State::kBroken) == State::kWorking) {
      log_.warn("record: lost {} ({}); trying again every second", name, problem);
    }
    retry_at_ = Clock::now() + kRetryInterval;
  }

  const Destination destination_;
  const bool overwrite_;
  const Log log_;
  const std::stop_token abort_;
  const EncoderChoice encoder_;

  State state_ = State::kUntried;
  TimePoint retry_at_;
  std::int64_t first_slot_ = 0;
  std::uint64_t earlier_bytes_ = 0;
  std::optional<Ffmpeg> ffmpeg_;
};

}  // namespace

std::unique_ptr<VideoSink> make_ffmpeg_sink(const Destination& destination, const RecorderOptions& options,
                                            const std::stop_token& abort) {
  if (destination.kind() == Destination::Kind::kFile) destination.check_file(options.overwrite);
  return std::make_unique<FfmpegSink>(destination, options, abort);
}

}  // namespace framewire
