#include "receiver/locator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "discovery/finder.hpp"
#include "discovery/server_name.hpp"
#include "rfb/handshake.hpp"

namespace framewire {
namespace {

net::Address checked_server_address(const std::string& text) {
  net::Address address = net::parse_server_address(text, rfb::kDefaultPort);
  if (address.host.empty()) {
    throw UsageError(fmt::format("'{}' names no server: give the address that the server prints", text));
  }
  if (address.port == 0) {
    throw UsageError(fmt::format(
        "the number in '{}' is a port, and cannot be 0: for VNC's display 0, leave it out", printable(text)));
  }
  return address;
}

}  // namespace

Locator::Locator(const std::string& text) : name_(as_server_name(text)) {
  try {
    host_ = checked_server_address(name_.value_or(text));
  } catch (const UsageError&) {
    if (!name_) throw;
  }
  identity_ = host_ ? *host_ : address_standing_for(*name_);
  label_ = host_ ? host_->text() : fmt::format("'{}'", *name_);
}

std::unique_ptr<net::Connection> Locator::connect(const std::stop_token& stop, Duration timeout) {
  if (!host_) return connect_to_announced(stop, timeout);
  try {
    auto connection = connect_to_host(stop, timeout);
    name_.reset();
    return connection;
  } catch (const Error& as_host) {
    if (!name_ || stop.stop_requested()) throw;
    try {
      auto connection = connect_to_announced(stop, timeout);
      host_.reset();
      label_ = fmt::format("'{}'", *name_);
      return connection;
    } catch (const Error& as_name) {
      throw Error(as_host.code(), fmt::format("{}; and {}", as_host.what(), as_name.what()));
    }
  }
}

bool Locator::suspect_last_address() {
  if (host_) return false;
  suspect_ = last_announced_;
  return true;
}

std::unique_ptr<net::Connection> Locator::connect_to_host(const std::stop_token& stop,
                                                          Duration timeout) const {
  try {
    return net::connect(*host_, stop, timeout);
  } catch (const Error& error) {
    // VNC viewers take HOST:1 for the second display.
    constexpr int kDisplays = 100;
    if (error.code() != ErrorCode::kUnreachable || host_->port >= kDisplays) throw;
    const net::Address display{host_->host, static_cast<std::uint16_t>(rfb::kDefaultPort + host_->port)};
    throw Error(error.code(),
                fmt::format("cannot connect to {}: the number is a port, so for VNC's display {} write {}",
                            host_->text(), host_->port, display.text()));
  }
}

std::unique_ptr<net::Connection> Locator::connect_to_announced(const std::stop_token& stop,
                                                               Duration timeout) {
  std::vector<net::Address> addresses;
  try {
    addresses = look_up_server(*name_, stop);
  } catch (const Error& error) {
    throw Error(ErrorCode::kUnreachable,
                fmt::format("the name '{}' cannot be looked up: {}", *name_, error.what()));
  }
  std::string problem = fmt::format("no server on this network announces the name '{}'", *name_);
  std::stable_partition(addresses.begin(), addresses.end(),
                        [&](const net::Address& address) { return address != suspect_; });
  for (const net::Address& address : addresses) {
    try {
      last_announced_ = address;
      return net::connect(address, stop, timeout);
    } catch (const Error& error) {
      problem = fmt::format("'{}' is announced, but {}", *name_, error.what());
    }
  }
  throw Error(ErrorCode::kUnreachable, problem);
}

}  // namespace framewire
