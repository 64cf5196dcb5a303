#include "listen/device_choice.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "base/unicode.hpp"

namespace framewire {
namespace {

using Devices = std::vector<SoundDeviceInfo>;

std::string names_of(const Devices& devices) {
  std::string names;
  for (const SoundDeviceInfo& device : devices) {
    names += fmt::format("{}'{}' ({})", names.empty() ? "" : ", ", plain_line(device.name), device.id);
  }
  return names.empty() ? "none" : names;
}

template <typename Matches>
Devices those_of(Devices devices, Matches matches) {
  std::erase_if(devices, [&](const SoundDeviceInfo& device) { return !matches(device); });
  return devices;
}

Devices best_matches(const Devices& devices, const std::string& id_or_name) {
  if (id_or_name.empty()) return those_of(devices, std::mem_fn(&SoundDeviceInfo::is_default));
  const std::string key = search_key(id_or_name);
  const auto is_key = [&](const std::string& text) { return search_key(text) == key; };
  const auto holds_key = [&](const std::string& text) {
    return !key.empty() && search_key(text).find(key) != std::string::npos;
  };
  Devices found = those_of(devices, [&](const auto& device) { return device.id == id_or_name; });
  if (found.empty()) {
    found = those_of(devices, [&](const auto& device) { return is_key(device.id) || is_key(device.name); });
  }
  if (found.empty()) found = those_of(devices, [&](const auto& device) { return holds_key(device.name); });
  return found;
}

}  // namespace

std::string_view noun_of(SoundDeviceKind kind) {
  return kind == SoundDeviceKind::kOutput ? "sound output" : "microphone";
}

SoundDeviceInfo choose_sound_device(Devices devices, SoundDeviceKind kind, const std::string& id_or_name) {
  std::erase_if(devices, [&](const SoundDeviceInfo& device) { return device.kind != kind; });
  const Devices found = best_matches(devices, id_or_name);
  if (found.size() == 1) return found.front();

  std::string problem = fmt::format("there is no default {}", noun_of(kind));
  if (!found.empty()) {
    problem = fmt::format("'{}' fits more than one {}: {}", id_or_name, noun_of(kind), names_of(found));
  } else if (!id_or_name.empty()) {
    problem = fmt::format("there is no {} '{}'; there are: {}", noun_of(kind), id_or_name, names_of(devices));
  }
  throw UsageError(ErrorCode::kNoTarget, printable(problem));
}

}  // namespace framewire
