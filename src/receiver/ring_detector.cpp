#include "receiver/ring_detector.hpp"

#include <algorithm>
#include <random>

namespace framewire {
namespace {

std::uint64_t random_relay_id() {
  std::random_device device;
  return std::uniform_int_distribution<std::uint64_t>()(device);
}

}  // namespace

RingDetector::RingDetector(Hub& hub) : hub_(hub), own_id_(random_relay_id()) { handle({}); }

RingDetector::~RingDetector() { hub_.set_relay_chain(nullptr); }

// The server's chain is cut off at this receiver's own id. So the chains in a ring stop growing, and each
// still holds all of the ring's relays.
void RingDetector::handle(const rfb::RelayChain& servers_chain) {
  const auto own_place = std::ranges::find(servers_chain.relay_ids, own_id_);
  is_in_ring_ = own_place != servers_chain.relay_ids.end();
  RelayChain chain{own_id_};
  chain.insert(chain.end(), servers_chain.relay_ids.begin(), own_place);
  const std::shared_ptr<const RelayChain> before = hub_.relay_chain();
  if (!before || chain != *before) hub_.set_relay_chain(std::make_shared<const RelayChain>(std::move(chain)));
}

}  // namespace framewire
