#include "net/local_host.hpp"

#include <array>

#include "base/text.hpp"
#include "net/socket.hpp"

namespace framewire::net {

std::string host_name() {
  start_networking();
  std::array<char, 256> name{};
  return gethostname(name.data(), name.size() - 1) == 0 ? lowercase(name.data()) : "localhost";
}

std::vector<std::string> local_addresses() {
  std::vector<std::string> addresses;
  for (in_addr address : interface_addresses()) {
    std::array<char, INET_ADDRSTRLEN> text{};
    if (inet_ntop(AF_INET, &address, text.data(), text.size())) addresses.emplace_back(text.data());
  }
  addresses.emplace_back("127.0.0.1");
  return addresses;
}

}  // namespace framewire::net
