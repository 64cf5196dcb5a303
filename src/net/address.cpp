#include "net/address.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "framewire/error.hpp"
#include "net/socket.hpp"

namespace framewire::net {
namespace {

constexpr std::size_t kMaxHostBytes = 253;

bool is_name(std::string_view text) {
  return std::ranges::all_of(text, [](char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '-' ||
           c == '.' || c == '_';
  });
}

bool is_literal(int family, std::string_view host) {
  in6_addr ignored{};
  return host.find('\0') == host.npos && inet_pton(family, std::string(host).c_str(), &ignored) == 1;
}

// A link-local address may name its interface: fe80::1%eth0.
bool is_ipv6(std::string_view host) {
  const auto zone = host.find('%');
  return is_literal(AF_INET6, host.substr(0, zone)) && (zone == host.npos || is_name(host.substr(zone + 1)));
}

std::string_view without_blanks(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

// Takes the host and port out of a URL. The rest can be dropped, since our server accepts any user name and
// its page has only one path.
std::string_view authority_of(std::string_view text) {
  for (const std::string_view scheme : {"vnc://", "http://", "https://"}) {
    if (lowercase(text.substr(0, scheme.size())) != scheme) continue;
    text.remove_prefix(scheme.size());
    text = text.substr(0, text.find_first_of("/?#"));
    const auto user_end = text.find('@');
    if (user_end == text.npos) return text;
    // The message must not quote the address, which holds a password.
    if (text.find(':') < user_end) throw UsageError("an address cannot hold a password: leave it out");
    return text.substr(user_end + 1);
  }
  return text.ends_with('/') ? text.substr(0, text.size() - 1) : text;
}

}  // namespace

std::string Address::text() const {
  return host.find(':') == host.npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

Address parse_address(std::string_view text, std::uint16_t default_port) {
  const auto wrong = [&](std::string_view advice) {
    return UsageError(fmt::format("'{}' is not an address: {}", printable(text.substr(0, 300)), advice));
  };
  constexpr std::string_view kForms = "write HOST, HOST:PORT or [IPv6]:PORT";
  if (text.empty() || text.size() > kMaxHostBytes + sizeof "[]:65535") throw wrong(kForms);
  if (is_ipv6(text)) return {std::string(text), default_port};

  const bool bracketed = text.starts_with('[');
  const auto host_end = std::min(text.find(bracketed ? ']' : ':'), text.size());
  if (bracketed && host_end == text.size()) throw wrong(kForms);
  const auto host = bracketed ? text.substr(1, host_end - 1) : text.substr(0, host_end);
  const auto rest = text.substr(bracketed ? host_end + 1 : host_end);
  if (bracketed ? !is_ipv6(host) : !is_name(host)) throw wrong(kForms);
  if (host.size() > kMaxHostBytes) throw wrong("the name is too long");
  // The resolver would take "5900" for 0.0.23.12, and "10.1" for 10.0.0.1.
  if (!host.empty() && host.find_first_not_of("0123456789.") == host.npos && !is_literal(AF_INET, host)) {
    throw wrong(kForms);
  }
  if (rest.empty()) return {std::string(host), default_port};

  if (rest.rfind(':') != 0 || rest.starts_with("://")) throw wrong(kForms);
  const auto port = parse_integer<std::uint16_t>(rest.substr(1));
  if (!port) throw wrong("the port must be a number up to 65535");
  return {std::string(host), *port};
}

Address parse_server_address(std::string_view text, std::uint16_t default_port) {
  std::string address(authority_of(without_blanks(text)));
  const auto last_colon = address.rfind(':');
  const bool doubled = last_colon != address.npos && last_colon > 1 && address[last_colon - 1] == ':';
  if (doubled && !address.ends_with(']') && !is_ipv6(address)) address.erase(last_colon, 1);
  return parse_address(address, default_port);
}

Address parse_listen_address(std::string_view text, std::uint16_t default_port) {
  text = without_blanks(text);
  if (text.starts_with("*:")) text.remove_prefix(1);
  const bool port_alone = !text.empty() && text.find_first_not_of("0123456789") == text.npos;
  return parse_server_address((port_alone ? ":" : "") + std::string(text), default_port);
}

bool is_ip_address(std::string_view host) { return is_literal(AF_INET, host) || is_ipv6(host); }

}  // namespace framewire::net
