#pragma once

#include "capture/target_identity.hpp"
#include "platform/linux/wayland/toplevels.hpp"

namespace framewire::wayland {

// Answers TargetIdentity from one connection's windows.
class WindowFollower final : public WindowSystem {
 public:
  // `followed` is the identifier of the followed window, or empty for none. It outlives the connection.
  WindowFollower(const Toplevels& toplevels, std::string& followed)
      : toplevels_(toplevels), followed_(followed) {}

  std::vector<WindowInfo> windows() override { return toplevels_.windows(); }
  // Wayland does not tell a window's process.
  WindowOwner owner_of(std::uint64_t window) override { return {.program = toplevels_.find(window)->app_id}; }
  void follow(std::uint64_t window) override { followed_ = toplevels_.find(window)->identifier; }
  bool is_of_followed_program(std::uint64_t window) override {
    const Toplevels::Toplevel* toplevel = toplevels_.find(window);
    return toplevel != nullptr && toplevel->identifier == followed_;
  }
  bool may_replace_window() override { return false; }

 private:
  const Toplevels& toplevels_;
  std::string& followed_;
};

}  // namespace framewire::wayland
