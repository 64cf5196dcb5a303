#pragma once

#include <memory>
#include <string>

#include "net/connection.hpp"
#include "net/identity.hpp"

struct ssl_ctx_st;

// TLS 1.2 and 1.3 over another connection. A handshake that the peer breaks throws ProtocolError.
namespace framewire::net {

class Authorities;

// Thread-safe, and cheap to copy.
class TlsServer {
 public:
  // Throws Error if the certificate is too weak.
  explicit TlsServer(const Identity& identity);

  // `already_read` holds the first few bytes of the handshake, which the caller read to recognise TLS.
  std::unique_ptr<Connection> accept(std::shared_ptr<Connection> transport, ByteSpan already_read = {}) const;

 private:
  std::shared_ptr<ssl_ctx_st> context_;
};

struct TlsClient {
  std::unique_ptr<Connection> connection;
  // The server has proved that it holds this certificate's key. The caller decides whether to trust the
  // certificate.
  std::string fingerprint;
};

TlsClient connect_tls(std::shared_ptr<Connection> transport, TimePoint deadline);

// Connects only if one of the authorities vouches for the server under the name or IP address `host`.
// Otherwise throws Error with kUntrustedServer and the reason.
std::unique_ptr<Connection> connect_verified_tls(std::shared_ptr<Connection> transport,
                                                 const std::string& host, const Authorities& authorities,
                                                 TimePoint deadline);

}  // namespace framewire::net
