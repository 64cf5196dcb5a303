#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ffmpeg/muxer.hpp"
#include "record/tunnel.hpp"

namespace framewire {

// Where a recording goes, how FFmpeg gets there, and how messages name the place without giving away a
// secret.
class Destination {
 public:
  enum class Kind { kStandardOutput, kFile, kStream };

  // How long an SRT peer has to acknowledge the stream's end. FFmpeg reports nothing if the peer does not.
  static constexpr std::chrono::seconds kSrtLinger{1};

  // Throws UsageError.
  explicit Destination(const std::string& target);

  Kind kind() const { return kind_; }
  // True for a named pipe or an SRT listener, where nothing can be written until a reader comes.
  bool waits_for_reader() const { return waits_for_reader_; }
  // FFmpeg's name for the container.
  const std::string& format() const { return format_; }
  bool is_rtsp() const { return format_ == "rtsp"; }
  bool is_srt() const { return format_ == "mpegts"; }
  // The path is absolute, so that the program may change its working folder meanwhile.
  const std::filesystem::path& file() const { return file_; }
  // Only rtmps:// and rtsps:// have a TLS endpoint, which FFmpeg reaches through a Tunnel.
  const std::optional<TlsEndpoint>& tls_endpoint() const { return tls_endpoint_; }
  // The name for messages. Of a URL only the scheme, host and port are shown, since the path and the query
  // can hold keys.
  const std::string& name() const { return name_; }
  // Hides everything else of the URL in one of FFmpeg's messages.
  std::string redact(std::string line) const;

  // Throws Error if the file's folder is missing, or if the file exists and may not be replaced.
  void check_file(bool overwrite) const;
  // Throws UsageError for an encoder whose video FFmpeg would write to this destination without complaint,
  // but that nobody could play.
  void check_encoder(std::string_view encoder) const;
  // Only for a stream. A TLS endpoint needs the port of its tunnel.
  ffmpeg::MuxerSettings stream_settings(std::uint16_t tunnel_port = 0) const;

 private:
  void parse_url(std::string_view scheme, std::string_view rest);
  void parse_file(const std::string& target);
  void lead_through_tunnel(std::uint16_t tunnel_port, ffmpeg::MuxerSettings& settings) const;

  Kind kind_ = Kind::kStandardOutput;
  bool waits_for_reader_ = false;
  std::string name_ = "the standard output";
  std::string format_;
  std::string url_;
  std::filesystem::path file_;
  std::optional<TlsEndpoint> tls_endpoint_;
  std::vector<std::string> secrets_;  // the longest first
};

}  // namespace framewire
