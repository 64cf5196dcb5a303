#pragma once

#include <thread>

#include "base/log.hpp"
#include "net/address.hpp"

namespace framewire {

// Announces a server while it lives, whenever the system's DNS-SD service runs. A name that is taken gets a
// number.
class Announcer {
 public:
  // `listening_on` has an IP address, or no host for all of them.
  Announcer(std::string name, const net::Address& listening_on, Log log);

 private:
  std::jthread thread_;
};

}  // namespace framewire
