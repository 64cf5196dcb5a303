#include "ndi/discovery.hpp"

namespace framewire {

DiscoveryCheck::DiscoveryCheck() = default;

// On Windows the runtime needs no daemon to announce a source.
std::string DiscoveryCheck::problem() const { return ""; }

}  // namespace framewire
