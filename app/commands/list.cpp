#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/commands/json.hpp"
#include "app/commands/wait.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace framewire::app {
namespace {

struct SoundDevices {
  std::vector<SoundDeviceInfo> list;
  std::string problem;
};

// A machine without sound still has monitors to list.
SoundDevices sound_devices_of(const std::string& backend) {
  try {
    return {.list = list_sound_devices(backend)};
  } catch (const Error& error) {
    return {.problem = error.what()};
  }
}

Json to_json(Rect area) {
  return Json::object({{"x", area.x}, {"y", area.y}, {"width", area.width}, {"height", area.height}});
}

std::string to_json(const Targets& targets, const SoundDevices& sound) {
  std::vector<Json> monitors, windows, backends, devices;
  for (const MonitorInfo& monitor : targets.monitors) {
    monitors.push_back(
        Json::object({{"number", monitors.size() + 1},
                      {"name", monitor.name},
                      {"area", to_json(monitor.area)},
                      {"refresh_hz", monitor.refresh_hz > 0 ? Json(monitor.refresh_hz) : Json()},
                      {"primary", monitor.primary}}));
  }
  for (const WindowInfo& window : targets.windows) {
    windows.push_back(
        Json::object({{"id", window.id}, {"title", window.title}, {"area", to_json(window.area)}}));
  }
  for (const BackendInfo& backend : targets.backends) {
    backends.push_back(Json::object({{"name", backend.name},
                                     {"usable", backend.problem.empty()},
                                     {"problem", text_or_null(backend.problem)}}));
  }
  for (const SoundDeviceInfo& device : sound.list) devices.push_back(json_of(device));
  const Json all = Json::object({{"monitors", Json(monitors)},
                                 {"windows", Json(windows)},
                                 {"backends", Json(backends)},
                                 {"sound_devices", Json(devices)},
                                 {"sound_problem", text_or_null(sound.problem)}});
  return to_line(all) + '\n';
}

std::string to_text(Rect area) {
  return fmt::format("{}x{}{:+}{:+}", area.width, area.height, area.x, area.y);
}

std::string to_text(const SoundDevices& sound, SoundDeviceInfo::Kind kind, std::string_view heading,
                    std::string_view option) {
  std::string lines;
  for (const SoundDeviceInfo& device : sound.list) {
    if (device.kind != kind) continue;
    lines += fmt::format("  {}{}\n      {}\n", plain_line(device.name), device.is_default ? ", default" : "",
                         printable(device.id));
  }
  return lines.empty() ? fmt::format("{}: none\n", heading)
                       : fmt::format("{} ({}):\n{}", heading, option, lines);
}

std::string to_text(const SoundDevices& sound) {
  if (!sound.problem.empty()) return fmt::format("Sound: {}\n", printable(sound.problem));
  return to_text(sound, SoundDeviceInfo::Kind::kOutput, "Sound outputs", "--sound=") +
         to_text(sound, SoundDeviceInfo::Kind::kMicrophone, "Microphones", "--microphone=");
}

std::string to_text(const Targets& targets, const SoundDevices& sound) {
  std::string text = targets.monitors.empty() ? "Monitors: none\n" : "Monitors (--monitor):\n";
  for (int number = 1; const MonitorInfo& monitor : targets.monitors) {
    text += fmt::format("  {:<2} {:<14} {}{}{}\n", number++, printable(monitor.name), to_text(monitor.area),
                        monitor.refresh_hz > 0 ? fmt::format(", {:.5g} Hz", monitor.refresh_hz) : "",
                        monitor.primary ? ", primary" : "");
  }
  text += targets.windows.empty() ? "Windows: none\n" : "Windows (--window):\n";
  for (const WindowInfo& window : targets.windows) {
    text += fmt::format("  {:<10} {:<21} {}\n", window.id, to_text(window.area), plain_line(window.title));
  }
  text += to_text(sound);
  text += "Backends (--backend):\n";
  for (const BackendInfo& backend : targets.backends) {
    text += fmt::format("  {:<8} {}\n", backend.name,
                        backend.problem.empty() ? "usable" : printable(backend.problem));
  }
  return text;
}

}  // namespace

void run(const ListCommand& command, const Context& context) {
  wait_for_display(command.backend, context);
  const Targets targets = list_targets(command.backend);
  const SoundDevices sound = sound_devices_of(command.backend);
  context.console.write_data(command.json ? to_json(targets, sound) : to_text(targets, sound));
}

}  // namespace framewire::app
