#include "platform/linux/pulse/stream_owners.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "base/text.hpp"
#include "os/process_list.hpp"

namespace framewire::pulse {
namespace {

// The line lists a process's ids from our namespace inwards.
std::uint32_t own_id_of(std::uint32_t id) {
  std::ifstream status(fmt::format("/proc/{}/status", id));
  for (std::string line; std::getline(status, line);) {
    if (!line.starts_with("NSpid:")) continue;
    return parse_integer<std::uint32_t>(line.substr(line.find_last_of('\t') + 1)).value_or(id);
  }
  return id;
}

bool runs_binary(const ProcessInfo& process, std::string_view binary) {
  if (binary.empty()) return true;
  // A client's library passes on the kernel's mark for a file that an upgrade has replaced.
  binary = binary.substr(0, binary.rfind(" (deleted)"));
  // A process that guards its memory hides its executable too, and tells only the start of its name.
  constexpr std::size_t kLongestProcessName = 15;
  return process.executable.ends_with(fmt::format("/{}", binary)) ||
         process.name == binary.substr(0, kLongestProcessName);
}

}  // namespace

std::vector<std::uint32_t> StreamOwners::candidates_for(const ProcessClaim& claim) {
  if (claim.is_checked) return {claim.id};
  look();
  std::vector<std::uint32_t> candidates;
  for (const auto& [id, own_id] : own_ids_) {
    if (own_id != claim.id) continue;
    const std::optional<ProcessInfo> process = find_process(id);
    if (process && runs_binary(*process, claim.binary)) candidates.push_back(id);
  }
  return candidates;
}

// Only new processes are read, since a new stream is already playing meanwhile.
void StreamOwners::look() {
  const std::vector<std::uint32_t> ids = list_process_ids();
  std::erase_if(own_ids_, [&](const auto& each) { return !std::ranges::binary_search(ids, each.first); });
  for (const std::uint32_t id : ids) {
    if (!own_ids_.contains(id)) own_ids_.emplace(id, own_id_of(id));
  }
}

}  // namespace framewire::pulse
