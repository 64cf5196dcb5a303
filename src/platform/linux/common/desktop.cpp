#include "platform/linux/common/desktop.hpp"

#include <sys/socket.h>
#include <sys/un.h>

#include <cerrno>
#include <cstdlib>

#include "platform/linux/common/failure.hpp"

namespace framewire {
namespace {

std::string socket_path(const Environment& variable, const char* variable_name, const char* usual_name) {
  std::string name = variable(variable_name);
  if (name.starts_with('/')) return name;
  const std::string folder = variable("XDG_RUNTIME_DIR");
  return folder.empty() ? "" : folder + '/' + (name.empty() ? usual_name : name);
}

}  // namespace

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value ? value : "";
}

bool is_wayland_desktop() {
  return !environment("WAYLAND_DISPLAY").empty() || environment("XDG_SESSION_TYPE") == "wayland";
}

std::string wayland_socket_path() { return is_wayland_desktop() ? wayland_socket_path(environment) : ""; }

std::string wayland_socket_path(const Environment& variable) {
  return socket_path(variable, "WAYLAND_DISPLAY", "wayland-0");
}

std::string pipewire_socket_path() { return socket_path(environment, "PIPEWIRE_REMOTE", "pipewire-0"); }

Descriptor connect_to_socket(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (path.empty() || path.size() >= sizeof address.sun_path) return Descriptor();
  path.copy(address.sun_path, path.size());
  Descriptor connection(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (connect(connection.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) == 0)
    return connection;
  // A server that is stopped accepts nobody, so its backlog fills up.
  if (errno == EAGAIN) throw silent("the server at " + path + " does not answer");
  return Descriptor();
}

}  // namespace framewire
