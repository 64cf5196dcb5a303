#include "platform/linux/common/locker_processes.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "os/process_list.hpp"

namespace framewire {
namespace {

// Forks of a locker add to the end of its name, and NixOS's wrappers put a dot before the name. Most lockers
// for X11 need no entry, since their windows give them away.
bool is_locker_name(std::string_view name) {
  constexpr auto kLockers = std::to_array<std::string_view>(
      {"swaylock", "gtklock", "waylock", "hyprlock", "xtrlock", "xsecurelock", "alock"});
  if (name.starts_with('.')) name.remove_prefix(1);
  return std::ranges::any_of(kLockers, [&](std::string_view locker) {
    return name.starts_with(locker) && (name.size() == locker.size() || name[locker.size()] == '-');
  });
}

// The real user decides, since a locker may be setuid.
bool is_ours(const ProcessInfo& process) {
  std::ifstream status(fmt::format("/proc/{}/status", process.id));
  const std::string our_line = fmt::format("Uid:\t{}\t", getuid());
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with(our_line)) return true;
  }
  return false;
}

// Empty for a process that guards its memory, as a setuid one does.
std::map<std::string, std::string> variables_of(const ProcessInfo& process) {
  std::map<std::string, std::string> variables;
  std::ifstream file(fmt::format("/proc/{}/environ", process.id));
  for (std::string name, value; std::getline(file, name, '=') && std::getline(file, value, '\0');) {
    variables.emplace(name, value);
  }
  return variables;
}

}  // namespace

bool is_locker_running(const std::function<bool(const Environment&)>& is_on_our_display) {
  return std::ranges::any_of(list_processes(), [&](const ProcessInfo& process) {
    if (!is_locker_name(process.name)) return false;
    auto variables = variables_of(process);
    if (variables.empty()) return is_ours(process);
    return is_on_our_display([&](const char* name) { return variables[name]; });
  });
}

}  // namespace framewire
