#pragma once

#include <memory>
#include <stop_token>

#include "framewire/receiver.hpp"
#include "net/tcp.hpp"
#include "receiver/locator.hpp"
#include "receiver/login.hpp"
#include "receiver/password_keeper.hpp"
#include "receiver/server_trust.hpp"
#include "receiver/timeouts.hpp"

namespace framewire {

// Connects to one server and logs in, as often as needed. The user is asked for trust and for a password at
// most once, and later log-ins use those answers.
class Dialer {
 public:
  // Throws UsageError.
  explicit Dialer(const ReceiverOptions& options, const ReceiverTimeouts& timeouts = {});

  // Returns after sending ClientInit, so ServerInit comes next. Throws LoginRefused, or another Error for
  // what may pass. A stop ends the call promptly with an Error.
  std::unique_ptr<net::Connection> dial(const std::stop_token& stop,
                                        Duration connect_timeout = net::kConnectTime);

 private:
  using OwnedConnection = std::unique_ptr<net::Connection>;

  OwnedConnection connect(const std::stop_token& stop, Duration timeout);
  OwnedConnection log_in(OwnedConnection tcp, const std::stop_token& stop);
  OwnedConnection log_in_without_tls(OwnedConnection tcp, const std::stop_token& stop) const;
  OwnedConnection log_in_over_tls(const std::shared_ptr<net::Connection>& tcp, const std::stop_token& stop);
  net::HandshakeIo next_step_with(net::Connection& server) const;
  int question_count() const { return trust_.question_count() + password_.question_count(); }

  const ReceiverTimeouts timeouts_;
  const bool is_insecure_;
  Locator locator_;
  ServerTrust trust_;
  PasswordKeeper password_;
  bool has_logged_in_over_tls_ = false;
  Duration last_connect_duration_{};
};

}  // namespace framewire
