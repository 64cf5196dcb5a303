#pragma once

#include "receiver/reconnecting_client.hpp"

namespace framewire::test {

// A Receiver whose timeouts a test chooses, so that it need not wait out the real ones.
class ReceiverWithTimeouts : public Feed {
 public:
  ReceiverWithTimeouts(const ReceiverOptions& options, const ReceiverTimeouts& timeouts,
                       const std::stop_token& stop = {})
      : client_(options, *hub_of(*this), stop, timeouts) {}

  void set_resting(bool resting) { client_.set_resting(resting); }

 private:
  ReconnectingClient client_;
};

}  // namespace framewire::test
