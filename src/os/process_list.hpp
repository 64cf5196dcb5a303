#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

// The processes that run on this computer. Each platform folder defines the functions that are not inline.
namespace framewire {

struct ProcessInfo {
  std::uint32_t id = 0;
  // Linux gives an orphan a new parent. Windows keeps the old id, which a younger process may have by now.
  std::uint32_t parent_id = 0;
  // Tells apart processes that had the same id. The unit is the system's own, and 0 means unknown.
  std::uint64_t start_time = 0;
  // The name that a task manager shows, in UTF-8. Linux cuts the name to 15 bytes, and lets a process change
  // it.
  std::string name{};
  // The whole path in UTF-8. Empty if the system hides the path, as it does for another user's process.
  std::string executable{};

  // Only Linux fills in the remaining fields.
  std::vector<std::string> command{};  // with the program as its first word
  // The ids of the processes that began the process group and the session. An orphan keeps both.
  std::uint32_t group_id = 0;
  std::uint32_t session_id = 0;
};

// Returns the ids in ascending order, at far less cost than list_processes(). Throws Error if the system
// gives no list.
std::vector<std::uint32_t> list_process_ids();
// Processes that have exited are left out.
std::vector<ProcessInfo> find_processes(std::span<const std::uint32_t> ids);

inline std::vector<ProcessInfo> list_processes() { return find_processes(list_process_ids()); }

// Returns nothing once the process has exited.
inline std::optional<ProcessInfo> find_process(std::uint32_t id) {
  const std::vector<ProcessInfo> found = find_processes({&id, 1});
  return found.empty() ? std::nullopt : std::optional(found.front());
}

}  // namespace framewire
