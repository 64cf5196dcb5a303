#include <fmt/format.h>

#include "app/commands/commands.hpp"
#include "app/commands/json.hpp"
#include "base/text.hpp"
#include "base/unicode.hpp"

namespace framewire::app {
namespace {

Json to_json(Rect area) {
  return Json::object({{"x", area.x}, {"y", area.y}, {"width", area.width}, {"height", area.height}});
}

std::string to_json(const Targets& targets) {
  std::vector<Json> monitors, windows, backends;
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
  const Json all =
      Json::object({{"monitors", Json(monitors)}, {"windows", Json(windows)}, {"backends", Json(backends)}});
  return to_line(all) + '\n';
}

std::string to_text(Rect area) {
  return fmt::format("{}x{}{:+}{:+}", area.width, area.height, area.x, area.y);
}

std::string to_text(const Targets& targets) {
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
  text += "Backends (--backend):\n";
  for (const BackendInfo& backend : targets.backends) {
    text += fmt::format("  {:<8} {}\n", backend.name,
                        backend.problem.empty() ? "usable" : printable(backend.problem));
  }
  return text;
}

}  // namespace

void run(const ListCommand& command, const Context& context) {
  const Targets targets = list_targets(command.backend);
  context.console.write_data(command.json ? to_json(targets) : to_text(targets));
}

}  // namespace framewire::app
