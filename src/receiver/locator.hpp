#pragma once

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

#include "net/tcp.hpp"

namespace framewire {

// Connects to the server that the user named, by its address or by the name that it announces. A text that
// could be either is tried as a host first, and stays what it first worked as.
class Locator {
 public:
  // Throws UsageError.
  explicit Locator(const std::string& text);

  // What messages call the server.
  const std::string& label() const { return label_; }
  // What the server's fingerprint is remembered under. That comes from the user's text alone, so an
  // announcement cannot pass off one trusted server as another.
  const net::Address& identity() const { return identity_; }

  // Throws Error, also promptly on a stop.
  std::unique_ptr<net::Connection> connect(const std::stop_token& stop, Duration timeout);
  // If the last connection went to an announced address, the other announced addresses are tried first from
  // now on, and the result is true.
  bool suspect_last_address();

 private:
  std::unique_ptr<net::Connection> connect_to_host(const std::stop_token& stop, Duration timeout) const;
  std::unique_ptr<net::Connection> connect_to_announced(const std::stop_token& stop, Duration timeout);

  std::optional<net::Address> host_;
  std::optional<std::string> name_;
  net::Address identity_;
  std::string label_;
  std::optional<net::Address> last_announced_;
  std::optional<net::Address> suspect_;
};

}  // namespace framewire
