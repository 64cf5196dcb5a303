#include "platform/linux/pulse/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/unicode.hpp"
#include "platform/linux/pulse/stream_owners.hpp"

namespace framewire::pulse {
namespace {

template <typename Device>
const Device& device_named(const std::vector<Device>& devices, const std::string& name) {
  const auto found = std::ranges::find(devices, name, &Device::name);
  if (found == devices.end()) throw Error("the sound device is lost");
  return *found;
}

Tap tap_on(const SinkInput& input, const Sink& sink) {
  return {.source = sink.monitor, .sink_input = input.index, .needs_own_client = sink.is_pipewire};
}

// In PulseAudio a monitor has a mute of its own, which silences every tap on it. PipeWire only repeats the
// sink's mute there.
std::string monitor_problem_of(const Sink& sink, const Survey& server) {
  const auto monitor = std::ranges::find(server.sources, sink.monitor, &Source::name);
  if (sink.is_pipewire || monitor == server.sources.end() || !monitor->is_muted) return "";
  return fmt::format("the monitor of the sound output '{}' is muted", plain_line(sink.description));
}

class MicrophoneSelection final : public Selection {
 public:
  explicit MicrophoneSelection(std::string name) : name_(std::move(name)) {}

  std::set<Tap> choose(const Survey& server) override {
    const Source& source = device_named(server.sources, name_);
    problem_ =
        source.is_muted ? fmt::format("the microphone '{}' is muted", plain_line(source.description)) : "";
    return {{.source = name_}};
  }
  std::string problem() const override { return problem_; }

 private:
  std::string name_;
  std::string problem_;
};

// The monitor has every sound from its first sample on. But while the output's volume or mute reaches the
// monitor, only the single streams still have their full level.
class OutputSelection final : public Selection {
 public:
  explicit OutputSelection(std::string name) : name_(std::move(name)) {}

  std::set<Tap> choose(const Survey& server) override {
    const Sink& sink = device_named(server.sinks, name_);
    problem_ = monitor_problem_of(sink, server);
    if (!sink.is_monitor_turned_down) return {{.source = sink.monitor}};
    std::set<Tap> taps{{.source = sink.monitor, .use = Tap::Use::kSilence}};
    for (const SinkInput& input : server.sink_inputs) {
      if (input.sink == sink.index) taps.insert(tap_on(input, sink));
    }
    return taps;
  }
  std::string problem() const override { return problem_; }

 private:
  std::string name_;
  std::string problem_;
};

class ProgramSelection final : public Selection {
 public:
  ProgramSelection(PulseConnection& connection, Program& program)
      : connection_(connection), program_(program) {}

  std::set<Tap> choose(const Survey& server) override {
    update_owners(server);
    std::set<Tap> taps;
    problem_.clear();
    bool is_any_audible = false;
    for (const Sink& sink : server.sinks) {
      // PulseAudio mixes up to two seconds ahead unless somebody asks for less. A new stream's start would
      // then be gone before its tap is there.
      if (!sink.is_pipewire) taps.insert({.source = sink.monitor, .use = Tap::Use::kCorked});
      for (const SinkInput& input : server.sink_inputs) {
        if (input.sink != sink.index || owners_.at(input.index) == Owner::kOther) continue;
        if (owners_.at(input.index) == Owner::kProgram) taps.insert(tap_on(input, sink));
        problem_ = problem_of(input, sink, server);
        is_any_audible = is_any_audible || problem_.empty();
      }
    }
    if (is_any_audible) problem_.clear();
    return taps;
  }
  bool is_outdated() const override { return revision_ != program_.revision(); }
  std::string problem() const override { return problem_.empty() ? program_.problem() : problem_; }

 private:
  enum class Owner { kProgram, kOther, kUncertain };

  void update_owners(const Survey& server) {
    const std::uint64_t revision = program_.revision();
    if (revision != revision_) owners_.clear();
    revision_ = revision;
    std::map<std::uint32_t, Owner> owners;
    for (const SinkInput& input : server.sink_inputs) {
      const auto known = owners_.find(input.index);
      owners[input.index] = known != owners_.end() ? known->second : owner_of(input);
    }
    owners_ = std::move(owners);
  }

  Owner owner_of(const SinkInput& input) {
    // PipeWire's own clients, and with them ALSA's, name their process only on the client.
    const bool needs_client = input.process.id == 0 && input.client != PA_INVALID_INDEX;
    const std::vector<std::uint32_t> candidates = processes_.candidates_for(
        needs_client ? process_of_client(connection_, input.client) : input.process);
    const auto ours =
        std::ranges::count_if(candidates, [&](std::uint32_t id) { return program_.includes(id); });
    if (ours == 0) return Owner::kOther;
    return ours == std::ssize(candidates) ? Owner::kProgram : Owner::kUncertain;
  }

  std::string problem_of(const SinkInput& input, const Sink& sink, const Survey& server) const {
    if (owners_.at(input.index) == Owner::kUncertain) {
      return program_.label() + " cannot be told from a program in a sandbox that has the same process id";
    }
    return input.is_muted ? program_.label() + " is muted in the system's mixer"
                          : monitor_problem_of(sink, server);
  }

  PulseConnection& connection_;
  Program& program_;
  StreamOwners processes_;
  std::uint64_t revision_ = 0;
  std::map<std::uint32_t, Owner> owners_;  // of each sink input
  std::string problem_;
};

}  // namespace

std::unique_ptr<Selection> select_microphone(std::string name) {
  return std::make_unique<MicrophoneSelection>(std::move(name));
}

std::unique_ptr<Selection> select_output(std::string name) {
  return std::make_unique<OutputSelection>(std::move(name));
}

std::unique_ptr<Selection> select_program(PulseConnection& connection, Program& program) {
  return std::make_unique<ProgramSelection>(connection, program);
}

}  // namespace framewire::pulse
