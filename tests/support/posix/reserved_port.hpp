#pragma once

#include <netinet/in.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>
#include <system_error>

#include "os/posix/descriptor.hpp"

namespace framewire::test {

// A TCP port for another program to listen on. While this lives, the kernel picks it for nobody else, in IPv4
// or IPv6. A program that asks for it by number, with SO_REUSEADDR as servers do, still gets it.
class ReservedPort {
 public:
  ReservedPort() {
    const int on = 1;
    const int off = 0;
    sockaddr_in6 address{};
    address.sin6_family = AF_INET6;
    socklen_t size = sizeof address;
    require(setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &on, sizeof on));
    require(setsockopt(socket_.get(), IPPROTO_IPV6, IPV6_V6ONLY, &off, sizeof off));
    require(bind(socket_.get(), reinterpret_cast<sockaddr*>(&address), size));
    require(getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&address), &size));
    number_ = ntohs(address.sin6_port);
  }

  std::uint16_t number() const { return number_; }

 private:
  static void require(int result) {
    if (result != 0) throw std::system_error(errno, std::generic_category(), "cannot reserve a port");
  }

  Descriptor socket_{socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  std::uint16_t number_ = 0;
};

}  // namespace framewire::test
