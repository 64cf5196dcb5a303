#include "framewire/receiver.hpp"

#include "receiver/watcher.hpp"

namespace framewire {

struct Receiver::Impl : Watcher {
  using Watcher::Watcher;
};

Receiver::Receiver(const ReceiverOptions& options) : impl_(std::make_unique<Impl>(options, *hub_of(*this))) {}

Receiver::~Receiver() = default;

}  // namespace framewire
