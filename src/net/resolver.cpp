#include "net/resolver.hpp"

#include <fmt/format.h>

#include <array>

#include "base/text.hpp"
#include "os/abandonable.hpp"

namespace framewire::net {
namespace {

std::vector<Endpoint> look_up(const Address& address) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  hints.ai_flags = AI_NUMERICSERV;
  addrinfo* first = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &first) != 0) return {};
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, &freeaddrinfo);
  std::vector<Endpoint> endpoints;
  for (const int family : {AF_INET, AF_INET6}) {
    for (const addrinfo* entry = first; entry; entry = entry->ai_next) {
      if (entry->ai_family != family) continue;
      Endpoint& endpoint = endpoints.emplace_back();
      endpoint.size = static_cast<socklen_t>(entry->ai_addrlen);
      std::memcpy(endpoint.get(), entry->ai_addr, entry->ai_addrlen);
    }
  }
  return endpoints;
}

}  // namespace

Address Endpoint::address() const {
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getnameinfo(get(), size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  // A socket that serves both families shows its IPv4 peers behind this prefix.
  constexpr std::string_view kMapped = "::ffff:";
  std::string_view name = host.data();
  if (name.starts_with(kMapped) && name.find('.') != name.npos) name.remove_prefix(kMapped.size());
  return {std::string(name), parse_integer<std::uint16_t>(port.data()).value_or(0)};
}

std::vector<Endpoint> resolve(const Address& address, const std::stop_token& stop) {
  start_networking();
  const bool in_place = is_ip_address(address.host) || !stop.stop_possible();
  // getaddrinfo can take half a minute and cannot be cancelled, so a name is looked up on another thread.
  auto endpoints =
      in_place ? look_up(address) : run_until_stopped([address] { return look_up(address); }, stop);
  if (endpoints.empty()) {
    throw Error(
        ErrorCode::kUnreachable,
        fmt::format("cannot find the host '{}': check the name, or give its IP address", address.host));
  }
  return endpoints;
}

}  // namespace framewire::net
