#pragma once

#include <memory>
#include <stop_token>
#include <string>
#include <vector>

#include "net/address.hpp"
#include "net/connection.hpp"

namespace framewire::net {

class Socket;

inline constexpr Duration kConnectTime = 5s;

// Tries each IP address of the host in turn, each for `timeout`. Throws Error, also promptly on a stop.
std::unique_ptr<Connection> connect(const Address& address, const std::stop_token& stop = {},
                                    Duration timeout = kConnectTime);

// A listening TCP socket.
class Listener {
 public:
  // Throws Error with `failure_code` if the address cannot be had.
  explicit Listener(const Address& address, ErrorCode failure_code = ErrorCode::kCannotListen);
  ~Listener();

  // The address that is listened on. Port 0 is replaced by the port that the OS picked, and the host is empty
  // for all interfaces.
  const Address& address() const { return address_; }

  // Sleeps until somebody connects. Returns null on a stop. Throws Error while the OS is out of resources.
  std::unique_ptr<Connection> accept(const std::stop_token& stop = {});

 private:
  std::unique_ptr<Socket> socket_;
  Address address_;
};

}  // namespace framewire::net
