#include "record/encoders.hpp"

#include <array>
#include <cmath>
#include <list>

#include "framewire/error.hpp"
#include "os/abandonable.hpp"
#include "record/ffmpeg.hpp"

namespace framewire {
namespace {

constexpr const char* kSoftware = "libx264";
constexpr std::array kPreferred{"h264_nvenc", "h264_amf", "h264_qsv", "h264_vaapi", kSoftware};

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

Ffmpeg::Job trial_job(const std::string& name) {
  Ffmpeg::Job job{.arguments = encoder_arguments(name, {}, 1), .patience = 20s};
  job.arguments.insert(job.arguments.end(), {"-f", "null", "-"});
  return job;
}

}  // namespace

EncoderChoice::EncoderChoice(const std::string& name, const Log& log, const std::stop_token& abort)
    : automatic_(name.empty()) {
  const auto candidates =
      automatic_ ? std::vector<std::string>(kPreferred.begin(), kPreferred.end()) : std::vector{name};
  // All at once, since most of a trial is waiting for a driver.
  std::list<Ffmpeg> trials;
  for (const std::string& candidate : candidates) trials.emplace_back(trial_job(candidate), abort);
  const YuvImage frame(kTrialSize);
  for (Ffmpeg& trial : trials) trial.write(frame, 0);

  std::optional<std::string> problem;
  for (const std::string& candidate : candidates) {
    problem = trials.front().finish();
    trials.pop_front();
    if (abort.stop_requested()) throw cancelled();
    if (!problem) {
      name_ = candidate;
      return;
    }
    log.debug("record: {} does not work here: {}", candidate, *problem);
  }
  throw Error(ErrorCode::kEncoderFailed,
              printable(fmt::format(
                  "the encoder {} does not work ({}): name another, or install a full ffmpeg 5.1 or newer",
                  candidates.back(), *problem)));
}

std::string EncoderChoice::name_for(Size size) const {
  const bool fits_hardware = std::min(size.width, size.height) >= kMinHardwareSide &&
                             std::max(size.width, size.height) <= kMaxHardwareSide;
  return automatic_ && !fits_hardware ? kSoftware : name_;
}

std::vector<std::string> encoder_arguments(const std::string& name, FrameRate rate, int key_interval_s) {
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
  add("-g", fmt::format("{}", std::lround(2 * key_interval_s * rate.fps())));
  add("-force_key_frames", fmt::format("expr:not(n)+gte(t,prev_forced_t+{})", key_interval_s));
  return arguments;
}

}  // namespace framewire
