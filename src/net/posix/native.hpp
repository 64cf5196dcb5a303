#pragma once

#include <arpa/inet.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>

#include "os/posix/descriptor.hpp"

namespace framewire::net {

using NativeSocket = int;
inline constexpr int kAddressInUse = EADDRINUSE;
inline constexpr int kAddressNotHere = EADDRNOTAVAIL;

struct NativeState {
  Descriptor socket;
  Descriptor interrupt;
  bool drained = false;  // whether the last read took all that had arrived
};

}  // namespace framewire::net
