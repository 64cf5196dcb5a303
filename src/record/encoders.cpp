#include "record/encoders.hpp"

#include <algorithm>
#include <cmath>
#include <list>

#include "framewire/error.hpp"
#include "os/abandonable.hpp"
#include "record/ffmpeg.hpp"

namespace framewire {
namespace {

constexpr const char* kX264 = "libx264";
// Without forced_idr, a forced key frame of AMD's is none that a decoder can start at, and only this count
// of frames brings one. It must be small, since a still screen has five frames a second.
constexpr int kAmfFramesPerKeySecond = 30;

// Every hardware H.264 encoder takes sides within these.
constexpr int kMinHardwareSide = 256;
constexpr int kMaxHardwareSide = 4096;
constexpr Size kTrialSize{kMinHardwareSide, kMinHardwareSide};

// Constant quality, and no frames held back: a still screen sends few that could push them out.
std::vector<std::string> tuning(const std::string& name) {
  if (name == "libx264" || name == "libx265") {
    return {"-preset", "ultrafast", "-tune", "zerolatency", "-crf", "20", "-forced-idr", "1"};
  }
  if (name.ends_with("_nvenc")) {
    return {"-preset", "p2", "-rc", "constqp", "-qp", "22", "-bf", "0", "-delay", "0", "-forced-idr", "1"};
  }
  if (name.ends_with("_amf"))
    return {"-quality", "speed", "-rc", "cqp", "-qp_i", "22", "-qp_p", "22", "-bf", "0"};
  if (name.ends_with("_qsv"))
    return {"-global_quality", "22", "-bf", "0", "-async_depth", "1", "-forced_idr", "1"};
  if (name.ends_with("_vaapi")) {
    return {"-init_hw_device", "vaapi=gpu", "-filter_hw_device", "gpu", "-global_quality", "22", "-bf", "0"};
  }
  // ffmpeg's default of 200 kbit/s is useless for a screen.
  return {"-b:v", "20M"};
}

// AMD's encoders repeat the stream's headers, which a late watcher needs, only when told to.
std::vector<std::string> amf_key_frame_arguments(const VideoEncoder& encoder, long key_frames) {
  std::vector<std::string> arguments;
  if (encoder.name == "h264_amf") arguments = {"-header_spacing", std::to_string(key_frames)};
  if (encoder.name == "hevc_amf") arguments = {"-header_insertion_mode", "idr"};
  if (encoder.amf_forced_idr) arguments.insert(arguments.end(), {"-forced_idr", "1"});
  return arguments;
}

Ffmpeg::Job trial_job(const VideoEncoder& encoder) {
  Ffmpeg::Job job{.arguments = encoder.arguments({}, 1), .patience = 20s};
  job.arguments.insert(job.arguments.end(), {"-f", "null", "-"});
  return job;
}

// For an ffmpeg that is built without libx264, as Fedora's is. The second is Windows' own.
std::vector<VideoEncoder> substitutes_for_x264() { return {{"libopenh264"}, {"h264_mf"}}; }

}  // namespace

EncoderChoice::EncoderChoice(const std::string& name, Log log, std::stop_token abort)
    : log_(std::move(log)), abort_(std::move(abort)) {
  const bool automatic = name.empty();
  const std::vector<VideoEncoder> preferred{
      {"h264_nvenc"}, {"h264_amf"}, {"h264_qsv"}, {"h264_vaapi"}, {kX264}};
  std::optional<VideoEncoder> found =
      first_that_works(automatic ? preferred : std::vector<VideoEncoder>{{name}});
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
  // All at once, since most of a trial is waiting for a driver.
  std::list<Ffmpeg> trials;
  for (const VideoEncoder& candidate : candidates) trials.emplace_back(trial_job(candidate), abort_);
  const YuvImage frame(kTrialSize);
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

std::vector<std::string> VideoEncoder::arguments(FrameRate rate, int key_interval_s) const {
  // Older versions of ffmpeg take the colour tags from the options, and newer ones from the frames.
  std::string filters = "setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=bt709";
  if (name.ends_with("_vaapi")) filters += ",format=nv12,hwupload";

  std::vector<std::string> arguments = tuning(name);
  const auto add = [&](const char* option, std::string value) {
    arguments.insert(arguments.end(), {option, std::move(value)});
  };
  add("-c:v", name);
  add("-vf", filters);
  add("-color_range", "tv");
  for (const char* tag : {"-colorspace", "-color_primaries", "-color_trc"}) add(tag, "bt709");
  add("-chroma_sample_location", "center");
  add("-fps_mode", "passthrough");
  add("-enc_time_base", fmt::format("{}:{}", rate.seconds, rate.frames));
  // By the clock as well as by count, since a still screen has few frames.
  const bool is_amf = name.ends_with("_amf");
  const long key_frames = key_interval_s * (is_amf ? kAmfFramesPerKeySecond : std::lround(2 * rate.fps()));
  add("-g", std::to_string(key_frames));
  add("-force_key_frames", fmt::format("expr:not(n)+gte(t,prev_forced_t+{})", key_interval_s));
  if (is_amf) std::ranges::copy(amf_key_frame_arguments(*this, key_frames), std::back_inserter(arguments));
  return arguments;
}

}  // namespace framewire
