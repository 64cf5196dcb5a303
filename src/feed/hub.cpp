#include "feed/hub.hpp"

namespace framewire {

// The status is stored first, so that each consumer that wakes finds the new one.
void Hub::set_status(Status status) {
  const bool has_ended = status.state == Status::State::kEnded;
  if (!status_.set_status(std::move(status))) return;
  if (has_ended) sound_.close();
  pictures_.announce_status(has_ended);
}

// The picture is asked for first, so that a status from before the rest cannot pair with a later picture.
bool Hub::is_running_with_picture() const { return pictures_.newest() && state() == Status::State::kRunning; }

void Hub::set_relay_chain(std::shared_ptr<const RelayChain> chain) {
  status_.set_relay_chain(std::move(chain));
  pictures_.wake_consumers();
}

}  // namespace framewire
