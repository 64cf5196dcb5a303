#pragma once

#include <string>
#include <vector>

// The name and the addresses by which other computers can reach this one.
namespace framewire::net {

// The name is in lower case, and is "localhost" if the OS gives none.
std::string host_name();
// The IPv4 addresses, with the likeliest for a LAN first and 127.0.0.1 last.
std::vector<std::string> local_addresses();

}  // namespace framewire::net
