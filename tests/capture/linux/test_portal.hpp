#pragma once

#include <systemd/sd-bus.h>

#include <atomic>
#include <cstdint>
#include <string>
#include <thread>

#include "base/handle.hpp"
#include "framewire/geometry.hpp"

namespace framewire::test {

// The desktop's own part of the portal, behind the real xdg-desktop-portal. It plays the user at the dialog,
// and gets its streams from Mutter as GNOME's part does.
class TestPortal {
 public:
  static constexpr const char* kName = "org.freedesktop.impl.portal.desktop.test";

  explicit TestPortal(const std::string& bus_address);

  std::atomic<std::uint32_t> answer = 0;  // 0 grants, 1 refuses, 2 fails
  std::atomic<bool> remembers = true;     // It hands out restore data.
  std::atomic<std::uint32_t> node = 0;    // a stream to grant instead of Mutter's
  Size monitor_size;                      // The portal checks each point against it.
  std::atomic<int> dialogs = 0;           // starts that no restore data covered
  std::atomic<int> starts = 0;
  std::atomic<bool> stop_sharing = false;  // The user presses the button.

 private:
  int handle(sd_bus_message* call);
  void read_wishes(sd_bus_message* call);
  int start(sd_bus_message* call);
  int pass_input(sd_bus_message* call);
  std::uint32_t record(bool with_devices);
  void stop_recording();
  void close();

  Handle<sd_bus, sd_bus_flush_close_unref> bus_;
  Handle<sd_bus, sd_bus_flush_close_unref> mutter_bus_;
  std::string session_;
  std::string recording_;
  std::string remote_;
  std::string stream_;
  std::uint32_t recorded_node_ = 0;
  std::uint32_t types_ = 0;
  std::uint32_t cursor_mode_ = 0;
  bool restoring_ = false;
  std::jthread thread_;
};

// A mouse that is plugged into Mutter while this lives.
class MutterMouse {
 public:
  explicit MutterMouse(const std::string& bus_address);

  void move_to(Point place) const;

 private:
  Handle<sd_bus, sd_bus_flush_close_unref> bus_;
  std::string session_;
};

}  // namespace framewire::test
