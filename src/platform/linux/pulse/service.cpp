#include "platform/linux/pulse/service.hpp"

#include "platform/linux/pulse/source.hpp"

namespace framewire::pulse {
namespace {

using DeviceList = std::vector<SoundDeviceInfo>;

struct Defaults {
  std::string sink;
  std::string source;

  const std::string& of(SoundDeviceKind kind) const {
    return kind == SoundDeviceKind::kOutput ? sink : source;
  }
};

void set_defaults(pa_context* /*context*/, const pa_server_info* server, void* defaults) noexcept {
  if (!server) return;
  *static_cast<Defaults*>(defaults) = {text_of(server->default_sink_name),
                                       text_of(server->default_source_name)};
}

class Service final : public SoundService {
 public:
  explicit Service(const std::stop_token& stop) : connection_(stop) {}

  DeviceList devices() override {
    const Survey server = survey(connection_);
    DeviceList list;
    for (const Sink& sink : server.sinks) {
      list.push_back({.kind = SoundDeviceKind::kOutput, .id = sink.name, .name = sink.description});
    }
    for (const Source& source : server.sources) {
      if (source.is_monitor) continue;
      list.push_back({.kind = SoundDeviceKind::kMicrophone, .id = source.name, .name = source.description});
    }
    const Defaults current = defaults();
    for (SoundDeviceInfo& device : list) device.is_default = device.id == current.of(device.kind);
    return list;
  }

  std::string default_id(SoundDeviceKind kind) override { return defaults().of(kind); }

  std::unique_ptr<SoundSource> open(const SoundDeviceInfo& device) override {
    const bool is_output = device.kind == SoundDeviceKind::kOutput;
    return open_source(connection_, is_output ? select_output(device.id) : select_microphone(device.id));
  }

  void require_program_sound() override {}

  std::unique_ptr<SoundSource> open_program(Program& program) override {
    return open_source(connection_, select_program(connection_, program));
  }

 private:
  Defaults defaults() {
    Defaults current;
    connection_.finish(
        {connection_.api().pa_context_get_server_info(connection_.context(), set_defaults, &current)});
    return current;
  }

  PulseConnection connection_;
};

}  // namespace
}  // namespace framewire::pulse

std::unique_ptr<framewire::SoundService> framewire::connect_to_pulse(const std::stop_token& stop) {
  return std::make_unique<pulse::Service>(stop);
}
