#include "app/firewall/firewall.hpp"

namespace framewire::app {

std::optional<Firewall> read_firewall() { return std::nullopt; }

}  // namespace framewire::app
