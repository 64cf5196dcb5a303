#pragma once

#include <systemd/sd-bus.h>

#include <mutex>
#include <thread>

#include "base/handle.hpp"
#include "support/posix/process.hpp"

namespace framewire::test {

// A D-Bus of the test's own, with a stand-in on it for logind or for a desktop's screen saver.
class LockService {
 public:
  static constexpr const char* kLogind = "org.freedesktop.login1";

  // As logind, it puts the caller in a session that is never locked, as through ssh.
  explicit LockService(std::string name);

  // For a program that should see this bus and no other.
  Variables variables() const;
  void set_locked(bool is_locked);
  // Leaves the bus without a word.
  void crash();

 private:
  int answer(sd_bus_message* call) const;

  std::string name_;
  TempFolder folder_;
  std::string address_ = "unix:path=" + (folder_ / "bus").string();
  std::optional<Process> daemon_;
  std::mutex mutex_;  // for the next two
  Handle<sd_bus, sd_bus_flush_close_unref> bus_;
  bool is_locked_ = false;
  std::jthread thread_;
};

}  // namespace framewire::test
