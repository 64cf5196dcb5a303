#pragma once

#include <winsock2.h>
#include <ws2tcpip.h>

#include "os/windows/handle.hpp"

namespace framewire::net {

using NativeSocket = SOCKET;
inline constexpr int kAddressInUse = WSAEADDRINUSE;
inline constexpr int kAddressNotHere = WSAEADDRNOTAVAIL;

inline void close_socket(void* socket) { closesocket(reinterpret_cast<SOCKET>(socket)); }

struct NativeState {
  win32::OwnedHandle event;  // set by the socket and by interrupt(), and reset by a wait
  Handle<void, close_socket> socket;
};

}  // namespace framewire::net
