#pragma once

#include <map>
#include <set>

#include "os/process_list.hpp"

namespace framewire {

// Some processes and all that descend from them. The tree remembers its members, since the system forgets
// where an orphan came from. The tree itself asks the system nothing.
class ProcessTree {
 public:
  // Takes the process in if it is a root or descends from a member. Parents must come before their children.
  void consider(const ProcessInfo& process, bool is_root);
  // Notes that every member with another id has exited. The ids are in ascending order.
  void keep_only(std::span<const std::uint32_t> running_ids);

  bool contains(std::uint32_t id) const;
  // The running members that descend from no other running member.
  std::vector<std::uint32_t> tops() const;

 private:
  struct Member {
    ProcessInfo process;
    std::set<std::uint32_t> ancestors;  // among the running members
    bool has_exited = false;
  };

  const Member* forebear_of(const ProcessInfo& process) const;
  void mark_exited(Member& member);

  // A member that has exited stays while its process group or its session has members.
  std::map<std::uint32_t, Member> members_;
};

}  // namespace framewire
