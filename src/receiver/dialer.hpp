#pragma once

#include <memory>
#include <stop_token>

#include "framewire/receiver.hpp"
#include "net/tcp.hpp"
#include "receiver/login.hpp"

namespace framewire {

// Connects to one server and logs in, as often as needed. Only the first dial() may ask for trust or a
// password; later ones use those answers.
class Dialer {
 public:
  // Throws UsageError.
  explicit Dialer(const ReceiverOptions& options);
  ~Dialer();

  // Returns after sending ClientInit, so ServerInit comes next. Throws LoginRefused, or another Error for
  // what may pass. A stop ends it promptly with an Error.
  std::unique_ptr<net::Connection> dial(const std::stop_token& stop,
                                        Duration connect_time = net::kConnectTime);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace framewire
