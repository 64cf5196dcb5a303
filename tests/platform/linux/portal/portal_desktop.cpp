#include "platform/linux/portal/portal_desktop.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "os/shared_library.hpp"
#include "platform/linux/common/desktop.hpp"
#include "support/posix/cache_folder.hpp"

namespace framewire::test {
namespace {

using Command = std::vector<std::string>;

// It names no services, so the bus starts nothing by itself.
constexpr const char* kBusConfig = R"(<busconfig><listen>{}</listen><policy context="default">
  <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>)";

void await_socket(const std::string& path, const Process& owner) {
  if (!wait_until([&] { return static_cast<bool>(connect_to_socket(path)); })) {
    throw std::runtime_error("nothing listens at " + path + ": " + owner.err());
  }
}

}  // namespace

PortalDesktop::PortalDesktop(Version version)
    : version_(version),
      gnome48_folder_(cache_folder() / "gnome48"),
      variables_({{"HOME", folder_.path()},
                  {"XDG_RUNTIME_DIR", folder_.path()},
                  {"XDG_CONFIG_HOME", folder_ / "config"},
                  {"XDG_DATA_HOME", folder_ / "data"},
                  {"XDG_STATE_HOME", folder_ / "state"},
                  {"XDG_CURRENT_DESKTOP", "test"},
                  {"XDG_DESKTOP_PORTAL_DIR", folder_.path()},
                  {"DBUS_SESSION_BUS_ADDRESS", bus_address_},
                  {"DBUS_SYSTEM_BUS_ADDRESS", bus_address_},
                  {"GSETTINGS_BACKEND", "memory"},
                  // A new window would grow for a moment, and get its clicks elsewhere meanwhile.
                  {"MUTTER_DEBUG_DISABLE_ANIMATIONS", "1"},
                  {"WAYLAND_DISPLAY", "wayland-0"},
                  {"PIPEWIRE_REMOTE", std::nullopt},
                  {"DISPLAY", std::nullopt}}) {
  std::filesystem::permissions(folder_.path(), std::filesystem::perms::owner_all);
  write_file(folder_ / "bus.conf", fmt::format(kBusConfig, bus_address_));
  write_file(
      folder_ / "test.portal",
      fmt::format(
          "[portal]\nDBusName={}\nInterfaces=org.freedesktop.impl.portal.ScreenCast;"
          "org.freedesktop.impl.portal.RemoteDesktop;org.freedesktop.impl.portal.Clipboard;\nUseIn=test\n",
          TestPortal::kName));
  std::filesystem::create_directories(folder_ / "data/applications");
  write_file(folder_ / "data/applications/framewire.desktop",
             "[Desktop Entry]\nType=Application\nName=framewire\nExec=true\n");
  // Once loaded, it is found by its bare name.
  if (version == Version::kGnome48) const SharedLibrary libei(gnome48_folder_ / "libei/libei.so.1");
  bus_.emplace(Command{"dbus-daemon", "--nofork", "--config-file", folder_ / "bus.conf"});
  await_socket(folder_ / "bus", *bus_);
  start_pipewire();
  permission_store_.emplace(Command{"/usr/libexec/xdg-permission-store"});
  await_name("org.freedesktop.impl.portal.PermissionStore", *permission_store_);
  portal_.emplace(bus_address_);
  front_.emplace(command_for("usr/libexec/xdg-desktop-portal"));
  await_name("org.freedesktop.portal.Desktop", *front_);
}

void PortalDesktop::start_pipewire() {
  pipewire_.emplace(command_for("usr/bin/pipewire"));
  await_socket(folder_ / "pipewire-0", *pipewire_);
  // This configuration only links streams, and leaves the machine's sound cards and cameras alone.
  wireplumber_.emplace(Command{"wireplumber", "--config-file", "policy.conf"});
}

void PortalDesktop::stop_pipewire() {
  pipewire_.reset();
  wireplumber_.reset();
}

Command PortalDesktop::command_for(const std::string& program) const {
  return version_ == Version::kInstalled ? Command{"/" + program} : Command{gnome48_folder_ / "run", program};
}

void PortalDesktop::start_mutter(const std::vector<Size>& monitors) {
  std::filesystem::create_directories(folder_ / "config/glib-2.0/settings");
  write_file(folder_ / "config/glib-2.0/settings/keyfile",
             "[org/gnome/mutter]\nexperimental-features=['scale-monitor-framebuffer']\n");
  Command command = command_for("usr/bin/mutter");
  command.insert(command.end(), {"--headless", "--wayland", "--no-x11", "--wayland-display", "wayland-0"});
  for (const Size size : monitors)
    command.push_back(fmt::format("--virtual-monitor={}x{}@144", size.width, size.height));
  portal_->monitors = static_cast<int>(monitors.size());
  mutter_.emplace(command, Variables{{"WAYLAND_DISPLAY", std::nullopt}, {"GSETTINGS_BACKEND", "keyfile"}});
  await_name("org.gnome.Mutter.ScreenCast", *mutter_);
  await_socket(socket_path(), *mutter_);
}

void PortalDesktop::await_name(const std::string& name, const Process& owner) const {
  const Command ask{"dbus-send",
                    "--print-reply",
                    "--dest=org.freedesktop.DBus",
                    "/",
                    "org.freedesktop.DBus.GetNameOwner",
                    "string:" + name};
  if (!wait_until([&] { return run(ask).exit_code == 0; })) {
    throw std::runtime_error(name + " did not appear: " + owner.err());
  }
}

}  // namespace framewire::test
