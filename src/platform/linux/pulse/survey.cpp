#include "platform/linux/pulse/survey.hpp"

#include <algorithm>
#include <span>

#include "base/text.hpp"

namespace framewire::pulse {
namespace {

// What the callbacks of a request write to.
template <typename Result>
struct Answer {
  static Answer& at(void* address) { return *static_cast<Answer*>(address); }

  std::string property(const pa_proplist* properties, const char* key) const {
    return text_of(api.pa_proplist_gets(properties, key));
  }
  ProcessClaim claim_in(const pa_proplist* properties) const {
    return {
        .id = parse_integer<std::uint32_t>(property(properties, PA_PROP_APPLICATION_PROCESS_ID)).value_or(0),
        .binary = property(properties, PA_PROP_APPLICATION_PROCESS_BINARY)};
  }

  const Api& api;
  Result result{};
};

bool is_all(const pa_cvolume& volume, pa_volume_t level) {
  return std::ranges::all_of(std::span(volume.values, volume.channels),
                             [&](pa_volume_t channel) { return channel == level; });
}

void add_sink(pa_context* /*context*/, const pa_sink_info* sink, int /*is_last*/, void* address) noexcept {
  if (!sink) return;
  auto& answer = Answer<Survey>::at(address);
  const bool is_pipewire = text_of(sink->driver) == "PipeWire";
  const bool is_muted = sink->mute != 0 || is_all(sink->volume, PA_VOLUME_MUTED);
  const bool is_at_full_level = !is_muted && is_all(sink->volume, PA_VOLUME_NORM);
  // PipeWire has a setting for this. PulseAudio's monitor comes after all that the sound card does not do.
  const bool is_monitor_spared = is_pipewire
                                     ? answer.property(sink->proplist, "monitor.channel-volumes") != "true"
                                     : !is_muted && (sink->flags & PA_SINK_HW_VOLUME_CTRL) != 0;
  answer.result.sinks.push_back({.index = sink->index,
                                 .name = text_of(sink->name),
                                 .description = text_of(sink->description),
                                 .monitor = text_of(sink->monitor_source_name),
                                 .is_monitor_turned_down = !is_at_full_level && !is_monitor_spared,
                                 .is_pipewire = is_pipewire});
}

void add_source(pa_context* /*context*/, const pa_source_info* source, int /*is_last*/,
                void* address) noexcept {
  if (!source) return;
  Answer<Survey>::at(address).result.sources.push_back(
      {.name = text_of(source->name),
       .description = text_of(source->description),
       .is_monitor = source->monitor_of_sink != PA_INVALID_INDEX,
       .is_muted = source->mute != 0 || is_all(source->volume, PA_VOLUME_MUTED)});
}

void add_sink_input(pa_context* /*context*/, const pa_sink_input_info* input, int /*is_last*/,
                    void* address) noexcept {
  if (!input) return;
  auto& answer = Answer<Survey>::at(address);
  answer.result.sink_inputs.push_back(
      {.index = input->index,
       .sink = input->sink,
       .client = input->client,
       .process = answer.claim_in(input->proplist),
       .is_muted = input->mute != 0 || (input->has_volume != 0 && is_all(input->volume, PA_VOLUME_MUTED))});
}

void set_client_process(pa_context* /*context*/, const pa_client_info* client, int /*is_last*/,
                        void* address) noexcept {
  if (!client) return;
  auto& answer = Answer<ProcessClaim>::at(address);
  answer.result = answer.claim_in(client->proplist);
  // For a client that speaks PulseAudio's protocol, PipeWire's peer is only the process that translates.
  if (answer.property(client->proplist, "client.api") == "pipewire-pulse") return;
  if (const auto peer = parse_integer<std::uint32_t>(answer.property(client->proplist, "pipewire.sec.pid"))) {
    answer.result.id = *peer;
    answer.result.is_checked = true;
  }
}

}  // namespace

Survey survey(PulseConnection& connection) {
  const Api& api = connection.api();
  Answer<Survey> answer{api};
  connection.finish({api.pa_context_get_sink_info_list(connection.context(), add_sink, &answer),
                     api.pa_context_get_source_info_list(connection.context(), add_source, &answer),
                     api.pa_context_get_sink_input_info_list(connection.context(), add_sink_input, &answer)});
  return std::move(answer.result);
}

ProcessClaim process_of_client(PulseConnection& connection, std::uint32_t client) {
  Answer<ProcessClaim> answer{connection.api()};
  connection.finish({connection.api().pa_context_get_client_info(connection.context(), client,
                                                                 set_client_process, &answer)});
  return std::move(answer.result);
}

}  // namespace framewire::pulse
