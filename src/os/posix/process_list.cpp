#include "os/process_list.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "base/text.hpp"
#include "os/system_error.hpp"

namespace framewire {
namespace {

std::string executable_in(const std::filesystem::path& process_folder) {
  std::error_code unreadable;
  std::string path = read_symlink(process_folder / "exe", unreadable).string();
  // The kernel appends this text to the path once an upgrade has replaced the executable.
  constexpr std::string_view kReplaced = " (deleted)";
  if (path.ends_with(kReplaced)) path.resize(path.size() - kReplaced.size());
  return path;
}

std::vector<std::string> command_in(const std::filesystem::path& process_folder) {
  std::vector<std::string> words;
  std::ifstream file(process_folder / "cmdline");
  for (std::string word; std::getline(file, word, '\0');) words.push_back(word);
  return words;
}

std::optional<ProcessInfo> read_process(std::uint32_t id) {
  const std::filesystem::path folder = "/proc/" + std::to_string(id);
  std::string stat;
  std::getline(std::ifstream(folder / "stat"), stat, '\0');
  // The name stands in brackets, and may hold brackets, spaces and line breaks itself.
  const std::size_t name_start = stat.find('(') + 1;
  const std::size_t name_end = stat.rfind(')');
  if (name_end == std::string::npos) return std::nullopt;

  ProcessInfo process{.id = id,
                      .name = stat.substr(name_start, name_end - name_start),
                      .executable = executable_in(folder),
                      .command = command_in(folder)};
  std::istringstream fields(stat.substr(name_end + 1));
  char state = 0;
  fields >> state >> process.parent_id >> process.group_id >> process.session_id;
  constexpr int kFieldsBeforeStartTime = 15;
  std::string skipped;
  for (int field = 0; field < kFieldsBeforeStartTime; ++field) fields >> skipped;
  fields >> process.start_time;
  const bool has_exited = state == 'Z' || state == 'X';
  return fields && !has_exited ? std::optional(std::move(process)) : std::nullopt;
}

}  // namespace

std::vector<std::uint32_t> list_process_ids() {
  std::vector<std::uint32_t> ids;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    if (const auto id = parse_integer<std::uint32_t>(entry.path().filename().native())) ids.push_back(*id);
  }
  if (error) throw system_error("the running programs cannot be listed", error.value());
  std::ranges::sort(ids);
  return ids;
}

std::vector<ProcessInfo> find_processes(std::span<const std::uint32_t> ids) {
  std::vector<ProcessInfo> processes;
  for (const std::uint32_t id : ids) {
    if (std::optional<ProcessInfo> process = read_process(id)) processes.push_back(std::move(*process));
  }
  return processes;
}

}  // namespace framewire
