#include "listen/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "os/timer.hpp"

namespace framewire {
namespace {

// Neither Linux nor Windows tells a program without privileges that a process has started, so the list of
// processes is read this often.
constexpr Duration kLookInterval = 200ms;

// The process and its ancestors. An orphan has lost its parent, but not the leaders of its group and session.
std::vector<ProcessInfo> lineage_of(std::uint32_t id) {
  std::vector<ProcessInfo> lineage;
  while (std::ranges::find(lineage, id, &ProcessInfo::id) == lineage.end()) {
    std::optional<ProcessInfo> process = find_process(id);
    if (!process) break;
    id = process->parent_id;
    lineage.push_back(std::move(*process));
  }
  if (lineage.empty()) return lineage;
  for (const std::uint32_t leader_id : {lineage.front().group_id, lineage.front().session_id}) {
    if (auto leader = leader_id != 0 ? find_process(leader_id) : std::nullopt)
      lineage.push_back(std::move(*leader));
  }
  return lineage;
}

}  // namespace

Program::Program() { start_watching(); }

Program::Program(const std::string& name_or_id) {
  if (const auto id = parse_integer<std::uint32_t>(name_or_id)) {
    if (*id == 0 || !find_process(*id)) {
      throw UsageError(
          fmt::format("no process has the id {0}; for a program of that name, write ./{0}", *id));
    }
    label_ = fmt::format("process {}", *id);
    set_process(id);
  } else {
    label_ = printable(fmt::format("'{}'", name_or_id));
    name_.emplace(name_or_id);
  }
  look();
  start_watching();
}

void Program::set_process(std::optional<std::uint32_t> id) {
  const std::scoped_lock lock(look_mutex_, mutex_);
  if (id == process_id_) return;
  process_id_ = id;
  ++revision_;
  tree_ = {};
  seen_ids_.clear();
  if (const auto process = id ? find_process(*id) : std::nullopt) tree_.consider(*process, true);
}

std::uint64_t Program::revision() const {
  const std::lock_guard lock(mutex_);
  return revision_;
}

bool Program::includes(std::uint32_t process_id) {
  look();
  // A look may have met the process or an ancestor between its fork and its exec, under another name.
  std::vector<ProcessInfo> lineage = lineage_of(process_id);
  const std::lock_guard lock(mutex_);
  consider(std::move(lineage));
  return tree_.contains(process_id);
}

std::vector<std::uint32_t> Program::top_processes() const {
  const std::lock_guard lock(mutex_);
  return tree_.tops();
}

std::string Program::problem() const {
  const std::lock_guard lock(mutex_);
  if (!tree_.tops().empty()) return "";
  return label_ + (name_ || process_id_ ? " is not running" : " is not known");
}

void Program::start_watching() {
  watcher_ = std::jthread([this](const std::stop_token& stop) {
    while (sleep_until(Clock::now() + kLookInterval, stop)) {
      try {
        look();
      } catch (const std::exception&) {
        // The next look makes up for this one.
      }
    }
  });
}

// Only new processes are read, so a look costs little more than the list of ids.
void Program::look() {
  const std::lock_guard look_lock(look_mutex_);
  std::vector<std::uint32_t> ids = list_process_ids();
  std::vector<std::uint32_t> new_ids;
  std::ranges::set_difference(ids, seen_ids_, std::back_inserter(new_ids));
  std::vector<ProcessInfo> new_processes = find_processes(new_ids);

  const std::lock_guard lock(mutex_);
  // New processes come first, while a launcher that has just exited is still a member for its children to
  // descend from.
  consider(std::move(new_processes));
  tree_.keep_only(ids);
  seen_ids_ = std::move(ids);
}

void Program::consider(std::vector<ProcessInfo> processes) {
  std::ranges::sort(processes, {},
                    [](const ProcessInfo& each) { return std::tuple(each.start_time, each.id); });
  for (const ProcessInfo& process : processes) tree_.consider(process, name_ && name_->fits(process));
}

}  // namespace framewire
