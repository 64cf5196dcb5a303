#pragma once

#include <functional>
#include <string>

#include "os/posix/descriptor.hpp"

// What the environment says about the desktop that we run on.
namespace framewire {

// Returns an empty text if the variable is not set.
std::string environment(const char* name);

// Looks a variable up, for this process or another.
using Environment = std::function<std::string(const char* name)>;

// DISPLAY says nothing here, since XWayland sets it too.
bool is_wayland_desktop();

// The paths of the compositor's and PipeWire's sockets; empty where the environment names none.
std::string wayland_socket_path();
std::string pipewire_socket_path();
// Where a Wayland program with that environment connects.
std::string wayland_socket_path(const Environment& variable);

// Holds nothing if nobody listens there. Throws SourceFailure if the listener has long stopped accepting.
Descriptor connect_to_socket(const std::string& path);

}  // namespace framewire
