#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framewire/geometry.hpp"
#include "platform/linux/portal/test_portal.hpp"
#include "support/posix/scoped_variables.hpp"

namespace framewire::test {

// A desktop of the test's own, which this process's environment points to: D-Bus, PipeWire, WirePlumber,
// xdg-desktop-portal and, once started, headless Mutter.
class PortalDesktop {
 public:
  // 48 is Debian 13's, from scripts/fetch/gnome48, with xdg-desktop-portal 1.20 and libei.
  enum class Version { kInstalled, kGnome48 };

  explicit PortalDesktop(Version version = Version::kInstalled);

  TestPortal& portal() { return *portal_; }
  const std::string& bus_address() const { return bus_address_; }
  std::string socket_path() const { return folder_ / "wayland-0"; }

  void start_pipewire();
  void stop_pipewire();
  void start_mutter(Size size) { start_mutter(std::vector{size}); }
  // They stand in a row. A scale is laid out in logical units, as is the default from GNOME 50.
  void start_mutter(const std::vector<Size>& monitors);
  void stop_mutter() { mutter_.reset(); }
  const Process& pipewire() const { return *pipewire_; }
  const Process& mutter() const { return *mutter_; }
  const Process& front() const { return *front_; }

 private:
  void await_name(const std::string& name, const Process& owner) const;
  // `program` is a path without its first slash.
  std::vector<std::string> command_for(const std::string& program) const;

  Version version_;
  std::filesystem::path gnome48_folder_;  // found before HOME is changed
  TempFolder folder_;
  std::string bus_address_ = "unix:path=" + (folder_ / "bus").string();
  ScopedVariables variables_;
  std::optional<Process> bus_;
  std::optional<Process> pipewire_;
  std::optional<Process> wireplumber_;
  std::optional<Process> mutter_;
  std::optional<Process> permission_store_;
  std::optional<TestPortal> portal_;
  std::optional<Process> front_;
};

}  // namespace framewire::test
