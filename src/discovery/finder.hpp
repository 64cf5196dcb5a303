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

  // Leaves out what has no usable name or address.
  void add(const dns_sd::Service& service);

  std::vector<FoundServer> servers() const;
  // Null if there is none. Names are compared as people would.
  const Entry* find(std::string_view name) const;

 private:
  std::map<std::string, Entry> entries_;  // by search_key()
};

// Where the server of this name says that it is; empty if none does. Throws as find_servers() does.
std::vector<net::Address> look_up_server(const std::string& name, const std::stop_token& stop);

}  // namespace framewire
