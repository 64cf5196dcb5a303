#pragma once

#include <stop_token>
#include <vector>

#include "net/address.hpp"
#include "net/socket.hpp"

namespace framewire::net {

// An IP address and a port, as the OS takes and gives them.
struct Endpoint {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;

  int family() const { return storage.ss_family; }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&storage); }
  Address address() const;
};

// Returns at least one endpoint, with IPv4 first. Throws Error, and does so promptly on a stop.
std::vector<Endpoint> resolve(const Address& address, const std::stop_token& stop = {});

}  // namespace framewire::net
