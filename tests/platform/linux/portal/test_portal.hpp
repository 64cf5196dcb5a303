#pragma once

#include <systemd/sd-bus.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include "base/handle.hpp"
#include "framewire/geometry.hpp"

namespace framewire::test {

// The desktop's own part of the portal, behind the real xdg-desktop-portal. It plays the user at the dialog,
// and gets its streams from Mutter as GNOME's part does.
class TestPortal {
 public:
  static constexpr const char* kName = "org.freedesktop.impl.portal.desktop.test";

  explicit TestPortal(const std::string& bus_address);

  // From now on it answers as KDE's part does, going by its source, and has KWin's name on the bus.
  void become_kde();
  // Of the program that made the last session.
  std::string app_id() const;

  std::atomic<std::uint32_t> answer = 0;  // 0 grants, 1 refuses, 2 fails
  std::atomic<bool> remembers = true;     // It hands out restore data.
  std::atomic<std::uint32_t> node = 0;    // a stream to grant instead of Mutter's
  std::atomic<int> monitors = 1;          // how many the user picks, where several are asked for
  std::atomic<bool> allows_devices = true;
  std::atomic<bool> allows_clipboard = true;
  std::atomic<bool> stop_sharing = false;  // The session is closed, as by the user's button or GNOME's lock.

  std::atomic<int> dialogs = 0;  // starts that no restore data covered
  std::atomic<int> starts = 0;
  std::atomic<int> notify_calls = 0;
  std::atomic<int> kde_scroll_distance = 0;

 private:
  struct Stream {
    std::string path{};
    std::uint32_t node = 0;
    Rect logical_area{};
    std::string mapping_id{};
  };

  int handle(sd_bus_message* call);
  void read_wishes(sd_bus_message* call);
  int start(sd_bus_message* call);
  int reply_with_grant(sd_bus_message* call, bool controls);
  int pass_input(sd_bus_message* call);
  int pass_call(sd_bus_message* call);
  void pass_signal(sd_bus_message* signal);
  void record(bool with_devices);
  void add_stream(const std::string& path);
  void stop_recording();
  void close();

  mutable std::mutex mutex_;  // for all below, which the thread holds while it works
  Handle<sd_bus, sd_bus_flush_close_unref> bus_;
  Handle<sd_bus, sd_bus_flush_close_unref> mutter_bus_;
  std::string session_;
  std::string recording_;
  std::string remote_;
  std::string app_id_;
  std::vector<Stream> streams_;
  std::uint32_t types_ = 0;
  std::uint32_t cursor_mode_ = 0;
  bool restoring_ = false;
  bool wants_multiple_ = false;
  bool wants_clipboard_ = false;
  bool is_kde_ = false;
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

// Another program's copy, which holds Mutter's clipboard while this lives.
class MutterCopy {
 public:
  // It offers a short text under two types.
  MutterCopy(const std::string& bus_address, std::string text, const char* second_type);

 private:
  int send(sd_bus_message* transfer) const;

  Handle<sd_bus, sd_bus_flush_close_unref> bus_;
  std::string session_;
  std::string text_;
  std::jthread thread_;
};

struct MutterMonitor {
  Size size;
  Point logical_origin{};
  double scale = 1;
};

// Mutter's virtual monitors in their order. Those that are left out are turned off, as if unplugged.
void arrange_mutter_monitors(const std::string& bus_address, const std::vector<MutterMonitor>& monitors);

}  // namespace framewire::test
