#include "listen/process_tree.hpp"

#include <algorithm>
#include <cassert>

namespace framewire {

void ProcessTree::consider(const ProcessInfo& process, bool is_root) {
  if (const auto known = members_.find(process.id); known != members_.end()) {
    if (known->second.process.start_time == process.start_time) return;
    // The id has gone to another process.
    mark_exited(known->second);
    members_.erase(known);
  }
  const Member* forebear = forebear_of(process);
  if (!forebear && !is_root) return;
  Member member{.process = process, .ancestors = forebear ? forebear->ancestors : std::set<std::uint32_t>{}};
  if (forebear && !forebear->has_exited) member.ancestors.insert(forebear->process.id);
  members_.emplace(process.id, std::move(member));
}

void ProcessTree::keep_only(std::span<const std::uint32_t> running_ids) {
  assert(std::ranges::is_sorted(running_ids));
  std::set<std::uint32_t> needed;
  for (auto& [id, member] : members_) {
    if (!std::ranges::binary_search(running_ids, id)) mark_exited(member);
    if (!member.has_exited) needed.insert({id, member.process.group_id, member.process.session_id});
  }
  std::erase_if(members_, [&](const auto& each) { return !needed.contains(each.first); });
}

bool ProcessTree::contains(std::uint32_t id) const {
  const auto found = members_.find(id);
  return found != members_.end() && !found->second.has_exited;
}

std::vector<std::uint32_t> ProcessTree::tops() const {
  std::vector<std::uint32_t> ids;
  for (const auto& [id, member] : members_) {
    if (!member.has_exited && member.ancestors.empty()) ids.push_back(id);
  }
  return ids;
}

const ProcessTree::Member* ProcessTree::forebear_of(const ProcessInfo& process) const {
  for (const std::uint32_t id : {process.parent_id, process.group_id, process.session_id}) {
    const auto found = members_.find(id);
    if (found == members_.end()) continue;
    // A member that is younger than the process cannot be its parent, and has only been given the parent's
    // id.
    const std::uint64_t start_time = found->second.process.start_time;
    if (start_time != 0 && start_time <= process.start_time) return &found->second;
  }
  return nullptr;
}

void ProcessTree::mark_exited(Member& member) {
  member.has_exited = true;
  for (auto& [id, other] : members_) other.ancestors.erase(member.process.id);
}

}  // namespace framewire
