#include "record/destination.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>
#include <cstdint>

#include "base/text.hpp"
#include "framewire/error.hpp"

namespace framewire {
namespace {

// This message does not quote the target, which may be a mistyped URL with a password in it.
constexpr const char* kUnknownTarget =
    "cannot record to that: name a .mkv or .mp4 file, an rtsp://, srt:// or rtmp:// URL, or - for the "
    "standard output";
constexpr std::string_view kHidden = "***";
constexpr std::uint16_t kRtmpsPort = 443;
constexpr std::uint16_t kRtspsPort = 322;

std::string percent_decoded(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const auto byte = text.size() >= 3 && text[0] == '%' ? parse_integer<std::uint8_t>(text.substr(1, 2), 16)
                                                         : std::nullopt;
    result += byte ? static_cast<char>(*byte) : text[0];
    text.remove_prefix(byte ? 3 : 1);
  }
  return result;
}

// FFmpeg and the server may quote any fragment of a URL, so each fragment counts as a secret by itself.
void add_fragments(std::string_view text, std::vector<std::string>& fragments) {
  while (!text.empty()) {
    const std::string_view fragment = text.substr(0, text.find_first_of("/:@?&=,;# \r\n"));
    if (!fragment.empty()) fragments.emplace_back(fragment);
    text.remove_prefix(std::min(fragment.size() + 1, text.size()));
  }
}

// A short secret is hidden only as a whole word. Otherwise a path such as /a would make the line unreadable.
void hide(std::string& line, const std::string& secret) {
  const auto in_word = [&](std::size_t at) {
    return at < line.size() && std::isalnum(static_cast<unsigned char>(line[at])) != 0;
  };
  for (std::size_t at = 0; (at = line.find(secret, at)) != std::string::npos;) {
    const bool keep = secret.size() < 6 && (in_word(at - 1) || in_word(at + secret.size()));
    if (!keep) line.replace(at, secret.size(), kHidden);
    at += keep ? 1 : kHidden.size();
  }
}

bool has_parameter(std::string_view url, std::string_view parameter) {
  std::string query = fmt::format("{}&", url);
  std::ranges::replace(query, '?', '&');
  return query.find(fmt::format("&{}&", parameter)) != std::string::npos;
}

// What follows a URL's "://", divided as FFmpeg divides it.
struct UrlParts {
  explicit UrlParts(std::string_view rest) {
    const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
    credentials = authority.substr(0, authority.rfind('@') + 1);
    host_and_port = authority.substr(credentials.size());
    path = rest.substr(authority.size());
  }

  std::string_view credentials;  // with the @
  std::string_view host_and_port;
  std::string_view path;  // with the query
};

// The start of an RTMP path that names the application and, in a path of three parts, its instance.
std::string_view rtmp_application(std::string_view path) {
  const std::size_t first_end = path.find('/', 1);
  if (first_end == path.npos) return path;
  const std::size_t second_end = path.find_first_of("/:", first_end + 1);
  return path.substr(0, second_end != path.npos && path[second_end] == '/' ? second_end : first_end);
}

}  // namespace

Destination::Destination(const std::string& target) {
  if (printable(target) != target) throw UsageError("the recording's target must be printable UTF-8");
  if (const std::size_t end = target.find("://"); end != std::string::npos) {
    parse_url(lowercase(target.substr(0, end)), std::string_view(target).substr(end + 3));
  } else if (target != "-") {
    parse_file(target);
  }
}

void Destination::parse_url(std::string_view scheme, std::string_view rest) {
  if (scheme == "rtsp" || scheme == "rtsps") format_ = "rtsp";
  if (scheme == "rtmp" || scheme == "rtmps") format_ = "flv";
  if (scheme == "srt") format_ = "mpegts";
  const std::size_t host_end = std::min(rest.find_first_of("/?#"), rest.size());
  const std::size_t host_start = rest.rfind('@') + 1;
  if (format_.empty() || host_start == host_end) throw UsageError(kUnknownTarget);

  kind_ = Kind::kStream;
  url_ = fmt::format("{}://{}", scheme, rest);
  // After an unescaped / or @ in a password, there is no telling which part is the host.
  const bool clear = host_start < host_end;
  name_ = fmt::format("{}://{}", scheme, clear ? rest.substr(host_start, host_end - host_start) : kHidden);
  const std::string hidden =
      clear ? fmt::format("{}{}", rest.substr(0, host_start), rest.substr(host_end)) : std::string(rest);
  add_fragments(hidden, secrets_);
  add_fragments(percent_decoded(hidden), secrets_);
  if (scheme == "rtmps" || scheme == "rtsps") {
    tls_endpoint_ = {std::string(UrlParts(rest).host_and_port), scheme == "rtmps" ? kRtmpsPort : kRtspsPort};
  }
  waits_for_reader_ =
      scheme == "srt" && (has_parameter(rest, "mode=listener") || has_parameter(rest, "mode=rendezvous"));
  std::ranges::sort(secrets_, std::greater(), &std::string::size);
}

void Destination::parse_file(const std::string& target) {
  const std::string lower = lowercase(target);
  if (lower.ends_with(".mkv")) format_ = "matroska";
  if (lower.ends_with(".mp4")) format_ = "mp4";
  if (format_.empty()) throw UsageError(kUnknownTarget);
  kind_ = Kind::kFile;
  name_ = target;
  file_ = std::u8string(target.begin(), target.end());
  std::error_code error;
  file_ = absolute(file_, error);
  if (error) throw Error(fmt::format("cannot record to {}: the working folder does not exist", name_));
  waits_for_reader_ = is_fifo(file_, error);
  // A link to /dev/stdout may lead to a pipe that has no name.
  if (is_symlink(file_, error) && exists(file_, error)) {
    file_ = canonical(file_, error);
    if (error) throw UsageError(fmt::format("{} leads to no file: for the standard output, name -", name_));
  }
}

std::string Destination::redact(std::string line) const {
  if (kind_ != Kind::kStream) return line;
  // Every URL is hidden whole, since FFmpeg also quotes URLs cut short or rewritten.
  for (std::size_t at = 0; (at = line.find("://", at)) != std::string::npos; at += 3) {
    line.replace(at + 3, line.find(' ', at) - (at + 3), kHidden);
  }
  for (const std::string& secret : secrets_) hide(line, secret);
  return line;
}

void Destination::check_file(bool overwrite) const {
  std::error_code ignored;
  if (!std::filesystem::is_directory(file_.parent_path(), ignored)) {
    throw Error(fmt::format("cannot record to {}: its folder does not exist", name_));
  }
  if (!overwrite && !waits_for_reader_ &&
      std::filesystem::exists(std::filesystem::symlink_status(file_, ignored))) {
    throw Error(ErrorCode::kFileExists,
                fmt::format("{} already exists: choose another name, or allow replacing it", name_));
  }
}

void Destination::check_encoder(std::string_view encoder) const {
  if (encoder == "qtrle") throw UsageError("qtrle plays only from a QuickTime file: name ffv1 instead");
  const auto is_in_name = [&](std::string_view codec) { return encoder.find(codec) != encoder.npos; };
  constexpr std::array kMpegtsCodecs{"264", "265", "hevc", "kvazaar", "vvc", "vvenc", "mpeg", "xvid"};
  if (is_srt() && !encoder.empty() && std::ranges::none_of(kMpegtsCodecs, is_in_name)) {
    throw UsageError(printable(
        fmt::format("SRT cannot carry the video of {}: name an encoder of H.264 or H.265", encoder)));
  }
}

ffmpeg::MuxerSettings Destination::stream_settings(std::uint16_t tunnel_port) const {
  assert(kind_ == Kind::kStream);
  ffmpeg::MuxerSettings settings{.format = format_, .url = url_};
  auto& options = settings.options;
  // By default each frame waits for the sound of its time. Only FLV needs that order.
  if (format_ != "flv") options["max_interleave_delta"] = "1";
  if (format_ == "flv") options["flvflags"] = "no_duration_filesize";
  if (is_rtsp()) {
    // Over UDP, the burst of a key frame overruns the server's buffers.
    options["rtsp_transport"] = "tcp";
    // By default, RTSP and MPEG-TS collect a third of a second of sound before they send any.
    options["max_delay"] = "0";
  }
  if (is_srt()) {
    options["pes_payload_size"] = "0";
    // If each packet states its length, a server can pass a frame on without waiting for the next.
    options["omit_video_pes_length"] = "0";
    // A player that keeps to the stream's clock needs each frame this long before it is shown.
    options["max_delay"] = "700000";
    options["linger"] = std::to_string(kSrtLinger.count());
  }
  if (tls_endpoint_) lead_through_tunnel(tunnel_port, settings);
  return settings;
}

void Destination::lead_through_tunnel(std::uint16_t tunnel_port, ffmpeg::MuxerSettings& settings) const {
  const auto [credentials, host_and_port, path] =
      UrlParts(std::string_view(url_).substr(url_.find("://") + 3));
  const bool is_rtmp = format_ == "flv";
  settings.url =
      fmt::format("{}://{}{}:{}{}", is_rtmp ? "rtmp" : "rtsp", credentials, Tunnel::kHost, tunnel_port, path);
  // An RTMP server tells its virtual hosts apart by this URL, so the URL must name the server and not the
  // tunnel.
  if (is_rtmp)
    settings.options["rtmp_tcurl"] = fmt::format("rtmps://{}{}", host_and_port, rtmp_application(path));
}

}  // namespace framewire
