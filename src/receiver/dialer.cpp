#include "receiver/dialer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "net/tls.hpp"

namespace framewire {

Dialer::Dialer(const ReceiverOptions& options, const ReceiverTimeouts& timeouts)
    : timeouts_(timeouts),
      is_insecure_(options.insecure),
      locator_(options.address),
      trust_(options, locator_.identity()),
      password_(options) {}

std::unique_ptr<net::Connection> Dialer::dial(const std::stop_token& stop, Duration connect_timeout) {
  while (true) {
    const int questions_before = question_count();
    OwnedConnection tcp = connect(stop, connect_timeout);
    try {
      if (OwnedConnection connection = log_in(std::move(tcp), stop)) return connection;
    } catch (const net::ConnectionClosed&) {
      // The server's log-in may have timed out while the user answered. The answer is kept for the next try.
      if (question_count() == questions_before || stop.stop_requested()) throw;
    }
  }
}

Dialer::OwnedConnection Dialer::connect(const std::stop_token& stop, Duration timeout) {
  // A short timeout must not shut out a distant server, so it grows to three times what that needed before.
  const Duration allowed =
      std::min(std::max(3 * last_connect_duration_, timeout), Duration(net::kConnectTime));
  const TimePoint start = Clock::now();
  OwnedConnection tcp = locator_.connect(stop, allowed);
  last_connect_duration_ = Clock::now() - start;
  return tcp;
}

// Returns null if another password is to be tried. Each error keeps its type, and gains the server's name.
Dialer::OwnedConnection Dialer::log_in(OwnedConnection tcp, const std::stop_token& stop) {
  const auto explained = [&](const Error& error) {
    return fmt::format("cannot log in to {}: {}", locator_.label(), error.what());
  };
  try {
    return is_insecure_ ? log_in_without_tls(std::move(tcp), stop) : log_in_over_tls(std::move(tcp), stop);
  } catch (const UsageError&) {
    throw;  // The caller's own `trust` or `password` has thrown this.
  } catch (const LoginRefused& error) {
    // Anyone can announce a name, so a stranger at an announced address must not end a viewer for good.
    const bool is_stranger =
        error.code() == ErrorCode::kCertificateChanged || error.code() == ErrorCode::kServerIsInsecure;
    if (has_logged_in_over_tls_ && is_stranger && locator_.suspect_last_address())
      throw Error(error.code(), explained(error));
    throw LoginRefused(error.code(), explained(error));
  } catch (const net::ConnectionClosed& error) {
    throw net::ConnectionClosed(explained(error));
  } catch (const Error& error) {
    throw Error(error.code(), explained(error));
  }
}

Dialer::OwnedConnection Dialer::log_in_without_tls(OwnedConnection tcp, const std::stop_token& stop) const {
  const std::stop_callback on_stop(stop, [&server = *tcp] { server.close(); });
  log_in_openly(next_step_with(*tcp), timeouts_.greeting);
  return tcp;
}

Dialer::OwnedConnection Dialer::log_in_over_tls(const std::shared_ptr<net::Connection>& tcp,
                                                const std::stop_token& stop) {
  const std::stop_callback on_stop(stop, [&] { tcp->close(); });
  const rfb::Version version = ask_for_tls(next_step_with(*tcp), timeouts_.greeting);
  net::TlsClient tls = net::connect_tls(tcp, Clock::now() + timeouts_.login_step);
  trust_.check(tls.fingerprint);
  const std::string& password = password_.password_for(tls.fingerprint);
  try {
    log_in_with_password(next_step_with(*tls.connection), version, password);
  } catch (const LoginRefused&) {
    if (password_.note_refusal(tls.fingerprint)) return nullptr;
    throw;
  }
  password_.note_acceptance(tls.fingerprint);
  has_logged_in_over_tls_ = true;
  return std::move(tls.connection);
}

// Each step has a timeout of its own, since the user may have been asked something since the step before.
net::HandshakeIo Dialer::next_step_with(net::Connection& server) const {
  return net::HandshakeIo(server, Clock::now() + timeouts_.login_step);
}

}  // namespace framewire
