#include "app/commands/json.hpp"

#include <cmath>

namespace framewire::app {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): our documents are three levels deep
void round_numbers(Json& json) {
  if (json.is_structured()) {
    for (Json& item : json) round_numbers(item);
  } else if (json.is_number_float()) {
    json = std::round(json.get<double>() * 1000) / 1000;
  }
}

}  // namespace

Json json_of(const SoundDeviceInfo& device) {
  return Json::object({{"kind", device.kind == SoundDeviceInfo::Kind::kOutput ? "output" : "microphone"},
                       {"id", device.id},
                       {"name", device.name},
                       {"default", device.is_default}});
}

std::string to_line(Json json) {
  round_numbers(json);
  return json.dump(-1, ' ', true, Json::error_handler_t::replace);
}

}  // namespace framewire::app
