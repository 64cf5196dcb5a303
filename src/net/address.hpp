#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace framewire::net {

struct Address {
  std::string host;  // A name or an IP address without brackets; empty for all interfaces.
  std::uint16_t port = 0;

  // "HOST:PORT", with brackets round an IPv6 address.
  std::string text() const;
  bool operator==(const Address&) const = default;
};

// Takes HOST, HOST:PORT, :PORT, an IPv6 address or [IPv6]:PORT. Throws UsageError.
Address parse_address(std::string_view text, std::uint16_t default_port = 0);

// These two parsers also take the forms that people type or paste. A server may be a URL, or HOST::PORT as
// VNC viewers write it. An address to listen on may also be a port alone.
Address parse_server_address(std::string_view text, std::uint16_t default_port);
Address parse_listen_address(std::string_view text, std::uint16_t default_port);

// Whether a host that parse_address() gave is an IP address, and not a name to look up.
bool is_ip_address(std::string_view host);
// `host` must be an IP address in the form that the OS gives.
inline bool is_loopback(std::string_view host) { return host.starts_with("127.") || host == "::1"; }

}  // namespace framewire::net
