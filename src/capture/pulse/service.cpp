#include "capture/pulse/service.hpp"

#include "capture/pulse/source.hpp"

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

std::string text_of(const char* text) { return text ? text : ""; }

void add_sink(pa_context* /*context*/, const pa_sink_info* sink, int /*is_last*/, void* list) noexcept {
  if (!sink) return;
  static_cast<DeviceList*>(list)->push_back(
      {.kind = SoundDeviceKind::kOutput, .id = text_of(sink->name), .name = text_of(sink->description)});
}

// Each sink also has a source that gives what it plays, which is no microphone.
void add_source(pa_context* /*context*/, const pa_source_info* source, int /*is_last*/, void* list) noexcept {
  if (!source || source->monitor_of_sink != PA_INVALID_INDEX) return;
  static_cast<DeviceList*>(list)->push_back({.kind = SoundDeviceKind::kMicrophone,
                                             .id = text_of(source->name),
                                             .name = text_of(source->description)});
}

void set_defaults(pa_context* /*context*/, const pa_server_info* server, void* defaults) noexcept {
  if (!server) return;
  *static_cast<Defaults*>(defaults) = {text_of(server->default_sink_name),
                                       text_of(server->default_source_name)};
}

class Service final : public SoundService {
 public:
  explicit Service(const std::stop_token& stop) : connection_(stop) {}

  DeviceList devices() override {
    const Api& api = connection_.api();
    DeviceList list;
    connection_.finish(api.pa_context_get_sink_info_list(connection_.context(), add_sink, &list));
    connection_.finish(api.pa_context_get_source_info_list(connection_.context(), add_source, &list));
    const Defaults current = defaults();
    for (SoundDeviceInfo& device : list) device.is_default = device.id == current.of(device.kind);
    return list;
  }

  std::string default_id(SoundDeviceKind kind) override { return defaults().of(kind); }

  std::unique_ptr<SoundSource> open(const SoundDeviceInfo& device) override {
    return open_source(connection_,
                       device.kind == SoundDeviceKind::kOutput ? device.id + ".monitor" : device.id);
  }

 private:
  Defaults defaults() {
    Defaults current;
    connection_.finish(
        connection_.api().pa_context_get_server_info(connection_.context(), set_defaults, &current));
    return current;
  }

  Connection connection_;
};

}  // namespace
}  // namespace framewire::pulse

std::unique_ptr<framewire::SoundService> framewire::connect_to_pulse(const std::stop_token& stop) {
  return std::make_unique<pulse::Service>(stop);
}
