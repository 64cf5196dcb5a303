#pragma once

#include <map>
#include <vector>

#include "discovery/dns_sd.hpp"
#include "framewire/discovery.hpp"

namespace framewire {

// Makes a list of servers from what strangers announce.
class ServerList {
 public:
  static constexpr std::size_t kMaxServers = 256;

  struct Entry {
    FoundServer server;
    std::vector<net::Address> addresses;  // the likeliest to work first
  };

  // Ignores a service that has no usable name or address.
  void add(const dns_sd::Service& service);

  std::vector<FoundServer> servers() const;
  // Returns null if there is no such server. Names are compared by search_key().
  const Entry* find(std::string_view name) const;

 private:
  std::map<std::string, Entry> entries_;  // by search_key()
};

// Returns the addresses that the server of this name announces, or none if no such server answers. Throws as
// find_servers() does.
std::vector<net::Address> look_up_server(const std::string& name, const std::stop_token& stop);

}  // namespace framewire
