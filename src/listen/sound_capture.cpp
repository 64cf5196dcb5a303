#include "listen/sound_capture.hpp"

#include "base/explanation.hpp"
#include "listen/device_choice.hpp"
#include "os/abandonable.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// Sound servers give up to 50 ms at a time if other programs ask for large buffers.
constexpr Mixer::Timing kCaptureTiming{.timeout = 80ms, .lag = 20ms};
// Silence is published this often while no device gives any.
constexpr Duration kLongestSoundWait = 20ms;
// The inputs are an output or a program, and a microphone.
constexpr std::size_t kMaxInputs = 2;

WantedDevice wanted_device(SoundDeviceKind kind, const std::string& name) {
  return {kind, name == "default" ? "" : name};
}

}  // namespace

SoundCapture::SoundCapture(const CaptureOptions& options, const ConnectToSound& connect, Hub& hub,
                           const std::stop_token& cancel)
    : hub_(hub),
      log_(options.log),
      follows_window_(wants_sound_of_window(options)),
      mixer_(kCaptureTiming, Clock::now()),
      problems_(kMaxInputs) {
  std::vector<WantedInput> wanted;
  if (follows_window_) {
    wanted.emplace_back(&program_.emplace());
  } else if (!options.sound_of.empty()) {
    wanted.emplace_back(&program_.emplace(options.sound_of));
  } else if (options.sound) {
    wanted.emplace_back(wanted_device(SoundDeviceKind::kOutput, *options.sound));
  }
  if (options.microphone)
    wanted.emplace_back(wanted_device(SoundDeviceKind::kMicrophone, *options.microphone));
  hub_.sound().set_status({.offered = true});
  check(wanted, connect, cancel);
  for (std::size_t input = 0; input < wanted.size(); ++input) {
    threads_.emplace_back([this, input, what = wanted[input], connect](const std::stop_token& stop) {
      try {
        InputReader reader(what, connect, log_, stop);
        run(input, reader, stop);
      } catch (const std::exception& error) {
        log_.warn("sound: it has stopped: {}", explanation_of(error));
        set_problem(input, explanation_of(error));
      }
    });
  }
}

void SoundCapture::set_window_process(std::optional<std::uint32_t> process_id) {
  if (follows_window_) program_->set_process(process_id);
}

// Names become ids here, so that they go on meaning the devices that they mean now.
void SoundCapture::check(std::vector<WantedInput>& wanted, const ConnectToSound& connect,
                         const std::stop_token& cancel) {
  std::vector<SoundDeviceInfo> devices;
  try {
    const std::unique_ptr<SoundService> service = connect(cancel);
    if (program_) service->require_program_sound();
    devices = service->devices();
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (cancel.stop_requested()) throw cancelled();
    return report(0, printable(error.what()));
  }
  if (program_ && !follows_window_) report(0, program_->problem());
  for (std::size_t input = 0; input < wanted.size(); ++input) {
    auto* device = std::get_if<WantedDevice>(&wanted[input]);
    if (!device) continue;
    auto& [kind, id_or_name] = *device;
    try {
      const SoundDeviceInfo chosen = choose_sound_device(devices, kind, id_or_name);
      if (!id_or_name.empty()) id_or_name = chosen.id;
    } catch (const UsageError& error) {
      if (!id_or_name.empty()) throw;
      report(input, printable(error.what()));
    }
  }
}

void SoundCapture::run(std::size_t input, InputReader& reader, const std::stop_token& stop) {
  while (const std::optional<TimePoint> listened_since = hub_.sound().wait_for_listeners(stop)) {
    {
      const std::lock_guard lock(mutex_);
      mixer_.skip_to(*listened_since);
    }
    while (hub_.sound().has_listeners() && !stop.stop_requested()) {
      const TimePoint deadline = Clock::now() + kLongestSoundWait;
      std::vector<StreamBlock> blocks;
      if (hub_.is_running_with_picture()) {
        blocks = reader.next(deadline);
        report(input, reader.problem());
      } else {
        reader.close();
        sleep_until(deadline, stop);
      }
      mix(input, blocks);
    }
    reader.close();
  }
}

void SoundCapture::mix(std::size_t input, const std::vector<StreamBlock>& blocks) {
  const std::lock_guard lock(mutex_);
  const TimePoint now = Clock::now();
  for (const StreamBlock& block : blocks) {
    const Mixer::InputId id = Mixer::InputId{block.stream} * kMaxInputs + input;
    if (block.is_start) {
      mixer_.add_start(id, block.sound.samples, block.sound.time, now);
    } else if (!block.sound.samples.empty()) {
      mixer_.add(id, block.sound.samples, block.sound.time, now);
    }
    if (block.is_last) mixer_.remove(id);
  }
  const TimePoint limit = mixer_.complete_until(now);
  // After the machine has slept, hours of silence would be of no use.
  constexpr Duration kLongestCatchingUp = 5s;
  mixer_.skip_to(limit - kLongestCatchingUp);
  for (SoundBlock mixed = mixer_.take(limit); !mixed.samples.empty(); mixed = mixer_.take(limit)) {
    hub_.sound().publish(mixed.samples, mixed.time);
  }
}

// Each spell of trouble gets one warning, however its reason changes meanwhile.
void SoundCapture::report(std::size_t input, const std::string& problem) {
  if (set_problem(input, problem).empty() && !problem.empty()) {
    log_.warn("sound: {}; it is silent for now", problem);
  }
}

// Returns the input's previous problem.
std::string SoundCapture::set_problem(std::size_t input, const std::string& problem) {
  const std::lock_guard lock(mutex_);
  std::string before = std::exchange(problems_[input], problem);
  if (problem != before) {
    hub_.sound().set_status({.offered = true, .problem = problems_[problems_[0].empty() ? 1 : 0]});
  }
  return before;
}

}  // namespace framewire
