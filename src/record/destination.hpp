#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "record/tunnel.hpp"

namespace framewire {

// Where a recording goes, which arguments make ffmpeg put it there, and how messages name the place without
// giving away a secret.
class Destination {
 public:
  enum class Kind { kStandardOutput, kFile, kStream };

  // How long ffmpeg waits for an SRT peer to acknowledge the stream's end. It reports nothing if that fails.
  static constexpr std::chrono::seconds kSrtLinger{2};

  // Throws UsageError.
  explicit Destination(const std::string& target);

  Kind kind() const { return kind_; }
  // True for a named pipe or an SRT listener, where ffmpeg cannot start until a reader comes.
  bool waits_for_reader() const { return waits_for_reader_; }
  bool is_mp4() const { return format_ == "mp4"; }
  bool is_srt() const { return format_ == "mpegts"; }
  // The path is absolute, so that the program may change its working folder meanwhile.
  const std::filesystem::path& file() const { return file_; }
  // Only rtmps:// and rtsps:// have a TLS endpoint, which ffmpeg reaches through a Tunnel.
  const std::optional<TlsEndpoint>& tls_endpoint() const { return tls_endpoint_; }
  // The name for messages. Of a URL only the scheme, host and port are shown, since the path and the query
  // can hold keys.
  const std::string& name() const { return name_; }
  // Hides everything else of the URL in a line that ffmpeg printed.
  std::string redact(std::string line) const;

  // Throws Error if the file's folder is missing, or if the file exists and may not be replaced.
  void check_file(bool overwrite) const;
  // Throws UsageError for an encoder whose video ffmpeg would write to this destination without complaint,
  // but that nobody could play.
  void check_encoder(std::string_view encoder) const;
  // The arguments for a sound track, which go before ffmpeg_arguments().
  std::vector<std::string> ffmpeg_sound_arguments() const;
  // The end of ffmpeg's command line. A TLS endpoint needs the port of its tunnel.
  std::vector<std::string> ffmpeg_arguments(bool overwrite, std::uint16_t tunnel_port = 0) const;

 private:
  void parse_url(std::string_view scheme, std::string_view rest);
  void parse_file(const std::string& target);
  std::vector<std::string> tunnelled_url_arguments(std::uint16_t tunnel_port) const;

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
