#pragma once

#include <exception>
#include <functional>
#include <map>
#include <stop_token>
#include <string>
#include <vector>

#include "base/time.hpp"
#include "ffmpeg/objects.hpp"

namespace framewire::ffmpeg {

// What FFmpeg needs to know to write one kind of container to one place.
struct MuxerSettings {
  std::string format;  // FFmpeg's name
  std::string url;     // empty unless FFmpeg itself is to reach the place
  // Of the format and of the URL's protocol.
  std::map<std::string, std::string> options;
};

// Whether encoders for this format need `has_global_header`.
bool wants_global_header(const std::string& format);

// Puts packets into one of FFmpeg's containers. Each failure throws Error, whose message may quote the URL.
class Muxer {
 public:
  // Where the container's bytes go. The functions may throw, and an empty `seek` stands for a pipe.
  struct Output {
    std::function<void(ByteSpan)> write;
    std::function<void(std::int64_t offset)> seek;
  };

  // A track's number is its place among the `encoders`, which are needed only during this call.
  Muxer(MuxerSettings settings, const std::vector<const AVCodecContext*>& encoders);
  Muxer(const Muxer&) = delete;
  Muxer& operator=(const Muxer&) = delete;
  // Without finish(), this writes nothing more and waits for nothing.
  ~Muxer();

  // Call one of these two first. Each writes the container's header.
  void open(Output output);
  // A stop of `abort` fails any call that waits for the network, but for the look-up of the host's name. So
  // does a call that takes longer than its timeout.
  void connect(const std::stop_token& abort, Duration connect_timeout, Duration write_timeout);

  // The packet's times are in its encoder's unit. It waits for the other tracks to reach its time.
  void write_interleaved(const AVPacket& packet, int track);
  // As above, but the packet goes into the container at once.
  void write(const AVPacket& packet, int track);
  // Writes the packets that wait for the other tracks.
  void flush();
  // Makes a container that is written in fragments write all that it holds.
  void end_fragment();
  // Writes the container's trailer.
  void finish();

  // The offset of the output's next byte.
  std::int64_t offset() const;
  void skip_to(std::int64_t offset);

 private:
  static void free_format(AVFormatContext* format) { avformat().avformat_free_context(format); }
  static void free_io(AVIOContext* io);

  template <typename Call>
  void run(Call call);
  template <typename Call>
  int report_to_ffmpeg(Call call) noexcept;
  void set_options(Options& options) const;
  void write_header(Options& options);
  OwnedPacket for_track(const AVPacket& packet, int track) const;

  const MuxerSettings settings_;
  std::vector<AVRational> packet_units_;
  Output output_;
  std::exception_ptr output_failure_;
  std::stop_token abort_;
  Duration timeout_{};
  TimePoint deadline_ = kNever;
  bool owes_trailer_ = false;
  bool is_finished_ = false;
  Handle<AVIOContext, free_io> own_io_;
  Handle<AVFormatContext, free_format> format_;
};

}  // namespace framewire::ffmpeg
