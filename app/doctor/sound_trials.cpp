#include "app/doctor/sound_trials.hpp"

#include <fmt/format.h>

#include <cmath>

#include "base/text.hpp"
#include "base/unicode.hpp"
#include "listen/device_choice.hpp"
#include "platform/platform.hpp"

namespace framewire::app {
namespace {

constexpr Duration kSoundTrialLength = 500ms;
// A device that has been resting can take this long to give its first sound.
constexpr Duration kFirstSoundTimeout = 2500ms;

SoundTrial try_sound_device(const ConnectToSound& connect, const SoundDeviceInfo& device) {
  SoundTrial trial{.device = device};
  try {
    const auto service = connect({});
    const auto source = service->open(device);
    for (TimePoint end = Clock::now() + kFirstSoundTimeout; Clock::now() < end;) {
      for (const StreamBlock& block : source->next(end)) {
        end = std::min(end, Clock::now() + kSoundTrialLength);
        trial.samples += block.sound.samples.size();
        for (const auto [left, right] : block.sound.samples) {
          trial.peak = std::max({trial.peak, std::abs(left), std::abs(right)});
        }
      }
    }
    trial.problem = trial.samples == 0 ? "it opens, but gives nothing" : source->problem();
  } catch (const Error& error) {
    trial.problem = error.what();
  }
  return trial;
}

std::optional<double> peak_dbfs(const SoundTrial& trial) {
  return trial.peak > 0 ? std::optional(20 * std::log10(trial.peak / 32768.0)) : std::nullopt;
}

std::string outcome_of(const SoundTrial& trial) {
  if (!trial.problem.empty()) return "failed: " + printable(trial.problem);
  const std::optional<double> peak = peak_dbfs(trial);
  return peak ? fmt::format("works, peak {:.0f} dBFS", *peak) : "works, and was silent";
}

}  // namespace

std::vector<SoundTrial> try_sound_devices(const std::string& backend) {
  std::vector<SoundTrial> trials;
  try {
    for (const SoundDeviceInfo& device : list_sound_devices(backend)) {
      trials.push_back(try_sound_device(platform_for(backend).connect_to_sound, device));
    }
  } catch (const Error& error) {
    trials.push_back({.problem = error.what()});
  }
  if (trials.empty()) trials.push_back({.problem = "there is no sound device"});
  return trials;
}

std::string report_of(const std::vector<SoundTrial>& trials) {
  std::string text = "\nsound\n";
  for (const SoundTrial& trial : trials) {
    const auto& device = trial.device;
    const std::string subject =
        device ? fmt::format("{} '{}'{}: ", noun_of(device->kind), plain_line(device->name),
                             device->is_default ? " (default)" : "")
               : "";
    text += fmt::format("  {}{}\n", subject, outcome_of(trial));
  }
  return text;
}

Json json_of(const std::vector<SoundTrial>& trials) {
  Json list = Json::array();
  for (const SoundTrial& trial : trials) {
    list.push_back(Json::object({{"device", trial.device ? json_of(*trial.device) : Json()},
                                 {"works", trial.problem.empty()},
                                 {"samples", trial.samples},
                                 {"peak_dbfs", value_or_null(peak_dbfs(trial))},
                                 {"problem", text_or_null(trial.problem)}}));
  }
  return list;
}

}  // namespace framewire::app
