#pragma once

#include <cstdint>
#include <set>
#include <string>

namespace framewire {

// Whether receivers will find a source by themselves. Make it just before the source: the runtime does not
// tell a source's port, so that is found by what has begun to listen since. Each platform folder defines it.
class DiscoveryCheck {
 public:
  DiscoveryCheck();

  // Why they will not, and how to connect instead. Empty if they will.
  std::string problem() const;

 private:
  std::set<std::uint16_t> ports_before_;
};

}  // namespace framewire
