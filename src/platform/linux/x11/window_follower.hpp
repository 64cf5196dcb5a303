#pragma once

#include <optional>
#include <utility>

#include "capture/target_identity.hpp"
#include "platform/linux/x11/display.hpp"

namespace framewire::x11 {

// X gives a closed window's id to the next program. The follower keeps a connection of its own, and so hears
// of the window's end also while nobody watches. The caller must hold a SigpipeGuard.
class WindowFollower final : public WindowSystem {
 public:
  WindowFollower(XcbConnection connection, const std::stop_token& stop)
      : display_(std::move(connection), stop) {}

  std::vector<WindowInfo> windows() override;
  WindowOwner owner_of(std::uint64_t window) override;
  void follow(std::uint64_t window) override;
  bool is_of_followed_program(std::uint64_t window) override;
  // One process often owns unrelated windows, and X does not tell when each was opened.
  bool may_replace_window() override { return false; }

  // The X server has gone, and all its windows with it.
  bool is_cut_off() const { return xcb_connection_has_error(display_.get()) != 0; }

 private:
  // The process of the connection that made this resource, as the X server numbers its processes.
  std::optional<std::uint32_t> process_of(std::uint32_t resource) const;

  Display display_;
  std::optional<xcb_window_t> window_;  // until it is destroyed
};

}  // namespace framewire::x11
