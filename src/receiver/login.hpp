#pragma once

#include <string_view>

#include "net/handshake_io.hpp"
#include "receiver/timeouts.hpp"
#include "rfb/handshake.hpp"

namespace framewire {

// The server is not the one that was trusted, or will not let this viewer in: trying again is pointless.
class LoginRefused : public Error {
 public:
  using Error::Error;
};

// The viewer's side of RFB's handshake, in the order of its steps. Each throws LoginRefused, or another Error
// for what may pass. Messages call the server "it". ReceiverTimeouts explains `greeting_timeout`.

// With no TLS and no password, up to and including ClientInit.
void log_in_openly(net::HandshakeIo server, Duration greeting_timeout = ReceiverTimeouts{}.greeting);

// Up to where the TLS handshake begins.
rfb::Version ask_for_tls(net::HandshakeIo server, Duration greeting_timeout = ReceiverTimeouts{}.greeting);
// Inside TLS, up to and including ClientInit.
void log_in_with_password(net::HandshakeIo server, rfb::Version version, std::string_view password);

}  // namespace framewire
