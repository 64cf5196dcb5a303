#pragma once

#include <optional>
#include <string>
#include <vector>

#include "framewire/server.hpp"

// Whether Windows Firewall lets viewers reach this program. A blocked server listens without any error.
namespace framewire::app {

// The settings for incoming TCP connections to this program.
struct Firewall {
  struct Rule {
    bool allows = false;
    std::string ports = "*";  // or a list such as "80,5800-5900"
  };
  // For one kind of network that the machine is on now.
  struct Profile {
    std::string name;  // Domain, Private or Public
    bool enabled = true;
    bool blocks_all = false;  // whatever the rules say
    bool allows_by_default = false;
    std::vector<Rule> rules;
  };

  std::string program;  // its path
  std::vector<Profile> profiles;
};

// Nothing on another system, or if Windows does not tell. Each platform folder defines it.
std::optional<Firewall> read_firewall();

// One line for each profile that blocks any of the ports, with what to do.
std::vector<std::string> firewall_problems(const Firewall& firewall, const std::vector<int>& ports);

// The same for a running server. There are none for one that only this machine can reach anyway.
std::vector<std::string> firewall_problems(const ServerInfo& server);

}  // namespace framewire::app
