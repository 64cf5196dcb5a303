#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "net/handshake_io.hpp"
#include "net/tls.hpp"
#include "rfb/handshake.hpp"
#include "server/connection_table.hpp"
#include "server/throttle.hpp"

namespace framewire {

// What a password allows.
enum class Access { kWatch, kControl };

// The server's side of RFB's handshake, up to and including ClientInit. Thread-safe.
class Login {
 public:
  struct Secrets {
    net::TlsServer tls;
    std::string password;
    std::string control_password;  // empty for none
  };
  enum class Route {
    kDirect,  // TLS begins inside the handshake.
    kWeb,     // If there are secrets, the connection already runs over TLS.
  };

  // Without secrets anyone may enter, to watch.
  explicit Login(std::optional<Secrets> secrets) : secrets_(std::move(secrets)) {}

  const net::TlsServer* tls() const { return secrets_ ? &secrets_->tls : nullptr; }

  // Makes the peer a viewer, and returns the connection to go on with. Throws ConnectionClosed, or another
  // Error that says why the peer was refused. `on_admitted` is called before the viewer hears that it is in.
  std::shared_ptr<net::Connection> run(
      ConnectionEntry& entry, std::shared_ptr<net::Connection> connection, Route route,
      const std::function<void(Access)>& on_admitted = [](Access) {});

 private:
  struct Refusal {
    std::uint32_t result;
    std::string reason;
  };

  std::variant<Access, Refusal> check_password(net::HandshakeIo& viewer, const std::string& host);

  const std::optional<Secrets> secrets_;
  std::mutex mutex_;
  Throttle throttle_;
};

}  // namespace framewire
