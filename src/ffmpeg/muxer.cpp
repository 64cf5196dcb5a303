#include "ffmpeg/muxer.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "ffmpeg/complaints.hpp"

namespace framewire::ffmpeg {
namespace {

// Most fragments and clusters fit, so they reach a file in one write, which a kill cannot cut.
constexpr int kIoBufferBytes = 4 << 20;

}  // namespace

bool wants_global_header(const std::string& format) {
  const AVOutputFormat* found = avformat().av_guess_format(format.c_str(), nullptr, nullptr);
  return found != nullptr && (found->flags & AVFMT_GLOBALHEADER) != 0;
}

void Muxer::free_io(AVIOContext* io) {
  avutil().av_free(io->buffer);
  avformat().avio_context_free(&io);
}

// Runs a call to FFmpeg, and throws its failure.
template <typename Call>
void Muxer::run(Call call) {
  const Complaints complaints;
  if (timeout_ != Duration{}) deadline_ = Clock::now() + timeout_;
  const int result = call();
  if (output_failure_) std::rethrow_exception(output_failure_);
  if (result < 0 && Clock::now() >= deadline_)
    throw Error(fmt::format("nothing was taken for {:.3g} s", to_seconds(timeout_)));
  complaints.check(result);
}

// Runs a call from FFmpeg, through which no exception may pass.
template <typename Call>
int Muxer::report_to_ffmpeg(Call call) noexcept {
  try {
    if (!output_failure_) call();
  } catch (...) {
    output_failure_ = std::current_exception();
  }
  return output_failure_ ? AVERROR(EIO) : 0;
}

Muxer::Muxer(MuxerSettings settings, const std::vector<const AVCodecContext*>& encoders)
    : settings_(std::move(settings)) {
  run([&] {
    AVFormatContext* format = nullptr;
    const int result = avformat().avformat_alloc_output_context2(&format, nullptr, settings_.format.c_str(),
                                                                 settings_.url.c_str());
    format_.reset(format);
    return result;
  });
  for (const AVCodecContext* encoder : encoders) {
    AVStream& track = *allocated(avformat().avformat_new_stream(format_.get(), nullptr));
    run([&] { return avcodec().avcodec_parameters_from_context(track.codecpar, encoder); });
    track.time_base = encoder->time_base;
    track.avg_frame_rate = encoder->framerate;
    packet_units_.push_back(encoder->time_base);
  }
}

Muxer::~Muxer() {
  const Complaints ignored;
  // RTMP says goodbye as it closes, which is worth a wait only after a proper end.
  if (!is_finished_) deadline_ = {};
  output_ = {[](ByteSpan /*bytes*/) {}, [](std::int64_t /*offset*/) {}};
  // RTSP lets go of its connection only here.
  if (owes_trailer_) avformat().av_write_trailer(format_.get());
  if (!own_io_) avformat().avio_closep(&format_->pb);
  format_.reset();
}

void Muxer::open(Output output) {
  output_ = std::move(output);
  // The bytes are const only in newer versions of FFmpeg.
  const auto on_write = [](void* self, auto* bytes, int count) {
    auto& muxer = *static_cast<Muxer*>(self);
    return muxer.report_to_ffmpeg([&] { muxer.output_.write({bytes, static_cast<std::size_t>(count)}); });
  };
  const auto on_seek = [](void* self, std::int64_t offset, int origin) -> std::int64_t {
    auto& muxer = *static_cast<Muxer*>(self);
    if (origin != SEEK_SET) return AVERROR(ENOSYS);
    const int result = muxer.report_to_ffmpeg([&] { muxer.output_.seek(offset); });
    return result < 0 ? result : offset;
  };
  auto* const buffer = static_cast<std::uint8_t*>(allocated(avutil().av_malloc(kIoBufferBytes)));
  own_io_.reset(allocated(avformat().avio_alloc_context(
      buffer, kIoBufferBytes, /*write_flag=*/1, this, nullptr, on_write, output_.seek ? +on_seek : nullptr)));
  format_->pb = own_io_.get();
  Options options;
  set_options(options);
  write_header(options);
}

void Muxer::connect(const std::stop_token& abort, Duration connect_timeout, Duration write_timeout) {
  abort_ = abort;
  timeout_ = connect_timeout;
  const auto must_give_up = [](void* self) {
    const auto& muxer = *static_cast<const Muxer*>(self);
    return muxer.abort_.stop_requested() || Clock::now() >= muxer.deadline_ ? 1 : 0;
  };
  format_->interrupt_callback = {must_give_up, this};
  Options options;
  set_options(options);
  // RTSP connects by itself, as it writes its header.
  if ((format_->oformat->flags & AVFMT_NOFILE) == 0) {
    run([&] {
      return avformat().avio_open2(&format_->pb, settings_.url.c_str(), AVIO_FLAG_WRITE,
                                   &format_->interrupt_callback, options.entries());
    });
  }
  write_header(options);
  timeout_ = write_timeout;
}

void Muxer::set_options(Options& options) const {
  options.add("flush_packets=1");
  for (const auto& [name, value] : settings_.options) options.set(name, value);
}

void Muxer::write_header(Options& options) {
  run([&] { return avformat().avformat_write_header(format_.get(), options.entries()); });
  owes_trailer_ = true;
}

OwnedPacket Muxer::for_track(const AVPacket& packet, int track) const {
  OwnedPacket copy = clone(packet);
  copy->stream_index = track;
  avcodec().av_packet_rescale_ts(copy.get(), packet_units_.at(track), format_->streams[track]->time_base);
  return copy;
}

void Muxer::write_interleaved(const AVPacket& packet, int track) {
  run([&] { return avformat().av_interleaved_write_frame(format_.get(), for_track(packet, track).get()); });
}

void Muxer::write(const AVPacket& packet, int track) {
  run([&] { return avformat().av_write_frame(format_.get(), for_track(packet, track).get()); });
}

void Muxer::flush() {
  run([&] { return avformat().av_interleaved_write_frame(format_.get(), nullptr); });
}

void Muxer::end_fragment() {
  run([&] { return avformat().av_write_frame(format_.get(), nullptr); });
}

void Muxer::finish() {
  owes_trailer_ = false;
  run([&] { return avformat().av_write_trailer(format_.get()); });
  is_finished_ = true;
}

std::int64_t Muxer::offset() const { return avformat().avio_seek(format_->pb, 0, SEEK_CUR); }

void Muxer::skip_to(std::int64_t offset) {
  run([&] {
    avformat().avio_flush(format_->pb);
    return avformat().avio_seek(format_->pb, offset, SEEK_SET) < 0 ? AVERROR(EIO) : 0;
  });
}

}  // namespace framewire::ffmpeg
