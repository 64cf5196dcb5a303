#include "platform/linux/pulse/sound_server.hpp"

#include <algorithm>
#include <iostream>

#include "sound/signals.hpp"

namespace framewire::test {

using Command = std::vector<std::string>;

SoundServer::SoundServer(std::string program) : program_(std::move(program)) {
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::owner_all);
  for (const char* name : {"HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"}) {
    variables_.emplace_back(name, folder_.path().string());
  }
  variables_.emplace_back("PULSE_SERVER", "unix:" + (folder_ / "pulse/native").string());
  variables_.emplace_back("DBUS_SESSION_BUS_ADDRESS", "unix:path=" + (folder_ / "no-bus").string());
  variables_.emplace_back("PIPEWIRE_REMOTE", std::nullopt);
  start();
}

SoundServer::~SoundServer() {
  if (!testing::Test::HasFailure()) return;
  for (const Process& process : processes_) std::cerr << process.err();
  std::cerr << run({"pactl", "list", "short"}).out;
}

void SoundServer::start() {
  const auto await = [&](const Command& probe) {
    if (!wait_until([&] { return run(probe).exit_code == 0; }))
      throw std::runtime_error(processes_.back().err());
  };
  if (program_ == "pulseaudio") {
    // With shared memory, PulseAudio 16 now and then fails an assertion of its own about a player's blocks.
    processes_.emplace_back(Command{program_, "-n", "--disable-shm=yes", "--daemonize=no",
                                    "--exit-idle-time=-1", "--use-pid-file=no", "-L",
                                    "module-native-protocol-unix auth-anonymous=1"});
  } else {
    processes_.emplace_back(Command{program_});
    await({"pw-cli", "info", "0"});
    // These replace the parts of its configuration that would take the machine's sound cards and cameras.
    for (const auto& [part, script] :
         {std::pair{"main", "load_module('metadata') device_defaults.enable()"}, {"bluetooth", ""}}) {
      const std::filesystem::path folder = folder_ / "wireplumber" / (part + std::string(".lua.d"));
      create_directories(folder);
      write_file(folder / "90-enable-all.lua", script);
    }
    // A client that leaves just as WirePlumber adds its table of defaults makes PipeWire drop all later news
    // of them. So the only client until then is one that stays.
    const Process& watcher = processes_.emplace_back(Command{"stdbuf", "-oL", "pw-metadata", "--monitor"});
    processes_.emplace_back(Command{"wireplumber"});
    if (!wait_until([&] { return watcher.out().find("Found") != std::string::npos; }))
      throw std::runtime_error(processes_.back().err());
    processes_.emplace_back(Command{"pipewire-pulse"});
  }
  await({"pactl", "info"});
  // Without norewinds, PulseAudio's null sink wakes only every two seconds at first.
  control({"load-module", "module-null-sink", "sink_name=speakers", "rate=48000", "norewinds=1"});
  // Before there is another output, since a client that is already here may miss a change of the default.
  await({"sh", "-c", "pactl set-default-sink speakers && test $(pactl get-default-sink) = speakers"});
  control({"load-module", "module-null-sink", "sink_name=headphones", "rate=44100", "channels=6",
           "norewinds=1", "channel_map=front-left,front-right,front-center,lfe,rear-left,rear-right"});
}

std::string SoundServer::control(Command arguments) {
  arguments.insert(arguments.begin(), "pactl");
  const Outcome outcome = run(arguments);
  EXPECT_EQ(outcome.exit_code, 0) << arguments[1] << ": " << outcome.err;
  return outcome.out;
}

std::unique_ptr<Process> SoundServer::play(SampleSpan samples, const std::string& output) {
  return std::make_unique<Process>(
      Command{"pacat", "--raw", "--rate=48000", "--latency-msec=200", "-d", output, minute_of(samples)});
}

std::string SoundServer::minute_of(SampleSpan samples) {
  Samples minute;
  while (length_of(minute) < 1min) append(minute, samples);
  const std::filesystem::path file = folder_ / std::to_string(files_++);
  write_file(file, {reinterpret_cast<const char*>(minute.data()), bytes_of(minute).size()});
  return file;
}

void SoundServer::prevent_dropouts() const {
  if (program_ != "pipewire") return;
  EXPECT_EQ(run({"pw-metadata", "-n", "settings", "0", "clock.force-quantum", "2048"}).exit_code, 0);
}

Ear::Ear(const std::string& output)
    : recorder_({"parec", "--raw", "--rate=48000", "--latency-msec=5", "-d", output + ".monitor",
                 folder_ / "heard"}) {}

bool Ear::hears_beep() {
  std::ifstream file(folder_ / "heard", std::ios::binary);
  Samples heard(kSoundRateHz);
  file.seekg(read_bytes_).read(reinterpret_cast<char*>(heard.data()), std::ssize(bytes_of(heard)));
  heard.resize(file.gcount() / sizeof(SoundSample));
  read_bytes_ += std::ssize(bytes_of(heard));
  if (!heard.empty()) is_loud_ = std::ranges::any_of(heard, is_loud);
  return is_loud_;
}

}  // namespace framewire::test
