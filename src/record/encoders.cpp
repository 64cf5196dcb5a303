#include "record/encoders.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <list>

#include "framewire/error.hpp"
#include "os/abandonable.hpp"
#include "record/ffmpeg.hpp"

namespace framewire {
namespace {

constexpr const char* kX264 = "libx264";
// Without forced_idr, a decoder cannot start at a key frame that AMD's encoder was forced to make. Only the
// periodic key frames will do, so their period must be short: a still screen has five frames a second.
constexpr long kAmfFramesPerKey = 30;
constexpr long kFramesBetweenStillKeys = 600;

// Every hardware H.264 encoder takes pictures whose sides are within these limits.
constexpr int kMinHardwareSide = 256;
constexpr int kMaxHardwareSide = 4096;
constexpr Size kTrialSize{kMinHardwareSide, kMinHardwareSide};

using Arguments = std::vector<std::string>;

void append(Arguments& to, const Arguments& more) { to.insert(to.end(), more.begin(), more.end()); }

bool is_x26x(const std::string& name) { return name == kX264 || name == "libx265" || name == "libx264rgb"; }

// Makes the encoder fast, and keeps it from holding frames back: a still screen sends few new frames that
// could push the held ones out.
Arguments speed_arguments(const std::string& name) {
  if (is_x26x(name)) return {"-preset", "ultrafast", "-tune", "zerolatency", "-forced-idr", "1"};
  if (name.ends_with("_nvenc")) return {"-preset", "p2", "-bf", "0", "-delay", "0", "-forced-idr", "1"};
  if (name.ends_with("_amf")) return {"-quality", "speed", "-bf", "0"};
  if (name.ends_with("_qsv")) return {"-bf", "0", "-async_depth", "1", "-forced_idr", "1"};
  if (name.ends_with("_vaapi"))
    return {"-init_hw_device", "vaapi=gpu", "-filter_hw_device", "gpu", "-bf", "0"};
  // Only version 3 of FFV1 spreads a frame over the cores.
  if (name == "ffv1") return {"-level", "3"};
  return {};
}

Arguments constant_quality_arguments(const std::string& name) {
  if (name == "libx264rgb") return {"-qp", "0"};
  if (layout_for(name) == FrameLayout::kBgrx) return {};
  if (is_x26x(name)) return {"-crf", "20"};
  if (name.ends_with("_nvenc")) return {"-rc", "constqp", "-qp", "22"};
  if (name.ends_with("_amf")) return {"-rc", "cqp", "-qp_i", "22", "-qp_p", "22"};
  if (name.ends_with("_qsv") || name.ends_with("_vaapi")) return {"-global_quality", "22"};
  // ffmpeg's default of 200 kbit/s is useless for a screen.
  return {"-b:v", "20M"};
}

// The rate control's buffer holds one second.
Arguments bitrate_arguments(const std::string& name, std::int64_t bits_per_second) {
  const std::string rate = std::to_string(bits_per_second);
  Arguments arguments{"-b:v", rate, "-maxrate", rate, "-bufsize", rate};
  if (name.ends_with("_nvenc") || name.ends_with("_amf")) append(arguments, {"-rc", "cbr"});
  return arguments;
}

Arguments colour_arguments(const std::string& name) {
  // VP8 knows only BT.601's matrix, and its decoders ignore what the container says.
  const bool is_vp8 = name == "libvpx" || name.starts_with("vp8_");
  const char* matrix = is_vp8 ? "bt470bg" : "bt709";
  std::string filters = is_vp8 ? "scale=in_color_matrix=bt709:out_color_matrix=bt601," : "";
  // Older versions of ffmpeg take the colour tags from the options, and newer ones from the frames.
  filters += fmt::format("setparams=range=tv:colorspace={}:color_primaries=bt709:color_trc=bt709", matrix);
  if (name.ends_with("_vaapi")) filters += ",format=nv12,hwupload";
  Arguments arguments{"-vf", filters, "-color_range", "tv", "-chroma_sample_location", "center"};
  append(arguments, {"-colorspace", matrix, "-color_primaries", "bt709", "-color_trc", "bt709"});
  return arguments;
}

// MPEG-4 part 2 counts at most 65535 ticks a second, which 120000/1001 exceeds. A rate that is a trace higher
// still gives each frame a tick of its own.
FrameRate rate_for(const std::string& name, FrameRate rate) {
  constexpr int kMaxMpeg4Ticks = 65535;
  if ((name != "mpeg4" && name != "libxvid") || rate.frames <= kMaxMpeg4Ticks) return rate;
  const auto seconds = static_cast<int>(kMaxMpeg4Ticks / rate.fps());
  return {static_cast<int>(std::ceil(rate.fps() * seconds)), seconds};
}

// AMD's encoders repeat the stream's headers, which a late watcher needs, only when told to.
Arguments amf_key_frame_arguments(const VideoEncoder& encoder, long key_frames) {
  std::vector<std::string> arguments;
  if (encoder.name == "h264_amf") arguments = {"-header_spacing", std::to_string(key_frames)};
  if (encoder.name == "hevc_amf") arguments = {"-header_insertion_mode", "idr"};
  if (encoder.amf_forced_idr) arguments.insert(arguments.end(), {"-forced_idr", "1"});
  return arguments;
}

// Key frames come by the clock as well as by count, since a still screen has few frames.
Arguments key_frame_arguments(const VideoEncoder& encoder, const EncoderSettings& settings) {
  // A new watcher of a stream waits for a key frame.
  std::string rule = "not(n)+gte(t,prev_forced_t+1)";
  long key_frames = std::lround(2 * settings.rate.fps());
  if (!settings.is_stream) {
    // Key frames are nearly all the bytes of a still screen. So a file gets one after 2 s only if it has had
    // ten frames a second since the last key frame, and otherwise after a minute.
    rule = "not(n)+gte(t,prev_forced_t+60)+gte(t,prev_forced_t+2)*gte(n-prev_forced_n,10*(t-prev_forced_t))";
    key_frames = std::max(2 * key_frames, kFramesBetweenStillKeys);
  }
  const bool is_amf = encoder.name.ends_with("_amf");
  if (is_amf && settings.is_stream) key_frames = kAmfFramesPerKey;
  Arguments arguments{"-g", std::to_string(key_frames), "-force_key_frames", "expr:" + rule};
  if (is_amf) append(arguments, amf_key_frame_arguments(encoder, key_frames));
  return arguments;
}

Ffmpeg::Job trial_job(const VideoEncoder& encoder) {
  Ffmpeg::Job job{.layout = layout_for(encoder.name),
                  .arguments = encoder.arguments({.is_stream = true}),
                  .timeout = 20s};
  job.arguments.insert(job.arguments.end(), {"-f", "null", "-"});
  return job;
}

// The best encoder comes first.
std::vector<VideoEncoder> candidates_for(const std::string& name) {
  if (!name.empty()) return {{name}};
  return {{"h264_nvenc"}, {"h264_amf"}, {"h264_qsv"}, {"h264_vaapi"}, {kX264}};
}

// Some builds of ffmpeg lack libx264, as Fedora's does. h264_mf is Windows' own encoder.
std::vector<VideoEncoder> substitutes_for_x264() { return {{"libopenh264"}, {"h264_mf"}}; }

}  // namespace

EncoderChoice::EncoderChoice(const std::string& name, Log log, std::stop_token abort)
    : log_(std::move(log)), abort_(std::move(abort)) {
  const bool automatic = name.empty();
  std::optional<VideoEncoder> found = first_that_works(candidates_for(name));
  const std::string problem = last_problem_;
  may_give_way_ = automatic && found && found->name != kX264;
  if (automatic && !found) found = first_that_works(substitutes_for_x264());
  if (!found) {
    throw Error(ErrorCode::kEncoderFailed,
                printable(fmt::format(
                    "the encoder {} does not work ({}): name another, or install a full ffmpeg 5.1 or newer",
                    automatic ? kX264 : name, problem)));
  }
  encoder_ = *found;
  if (encoder_.name.ends_with("_amf")) {
    encoder_ = first_that_works({{.name = encoder_.name, .amf_forced_idr = true}}).value_or(encoder_);
  }
}

VideoEncoder EncoderChoice::for_size(Size size) {
  const bool fits_hardware = std::min(size.width, size.height) >= kMinHardwareSide &&
                             std::max(size.width, size.height) <= kMaxHardwareSide;
  if (!fits_hardware && std::exchange(may_give_way_, false)) {
    std::vector<VideoEncoder> software = substitutes_for_x264();
    software.insert(software.begin(), {kX264});
    encoder_ = first_that_works(software).value_or(encoder_);
  }
  return encoder_;
}

std::optional<VideoEncoder> EncoderChoice::first_that_works(const std::vector<VideoEncoder>& candidates) {
  assert(!candidates.empty());
  // All trials run at once, since most of a trial's time is spent waiting for a driver.
  std::list<Ffmpeg> trials;
  for (const VideoEncoder& candidate : candidates) trials.emplace_back(trial_job(candidate), abort_);
  const VideoFrame frame(kTrialSize, layout_for(candidates.front().name));
  for (Ffmpeg& trial : trials) trial.write(frame, 0);

  for (const VideoEncoder& candidate : candidates) {
    const std::optional<std::string> problem = trials.front().finish();
    trials.pop_front();
    if (abort_.stop_requested()) throw cancelled();
    if (!problem) return candidate;
    log_.debug("record: {} does not work here: {}", candidate.name, *problem);
    last_problem_ = *problem;
  }
  return std::nullopt;
}

std::vector<std::string> VideoEncoder::arguments(const EncoderSettings& settings) const {
  const auto& [true_rate, is_stream, bits_per_second, constant_rate] = settings;
  const FrameRate rate = rate_for(name, true_rate);
  Arguments arguments = speed_arguments(name);
  append(arguments,
         bits_per_second > 0 ? bitrate_arguments(name, bits_per_second) : constant_quality_arguments(name));
  append(arguments, {"-c:v", name, "-fps_mode", constant_rate ? "cfr" : "passthrough"});
  if (constant_rate) append(arguments, {"-r", fmt::format("{}/{}", rate.frames, rate.seconds)});
  append(arguments, {"-enc_time_base:v", fmt::format("{}:{}", rate.seconds, rate.frames)});
  if (layout_for(name) == FrameLayout::kI420) append(arguments, colour_arguments(name));
  append(arguments, key_frame_arguments(*this, settings));
  return arguments;
}

FrameLayout layout_for(std::string_view encoder_name) {
  constexpr auto kLossless =
      std::to_array<std::string_view>({"ffv1", "ffvhuff", "huffyuv", "libx264rgb", "magicyuv", "png", "qtrle",
                                       "rawvideo", "utvideo", "zlib"});
  return std::ranges::count(kLossless, encoder_name) > 0 ? FrameLayout::kBgrx : FrameLayout::kI420;
}

}  // namespace framewire
