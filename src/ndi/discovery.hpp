#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace framewire {

// Tells whether receivers will find a source by themselves. Make the check just before the source: the
// runtime does not tell a source's port, so the check looks for a port that has begun to listen since. Each
// platform folder defines this class.
class DiscoveryCheck {
 public:
  DiscoveryCheck();

  // Says why receivers will not find the source, and how to connect instead. Empty if they will find it.
  std::string problem() const;

 private:
  std::set<std::uint16_t> ports_before_;
};

}  // namespace framewire
