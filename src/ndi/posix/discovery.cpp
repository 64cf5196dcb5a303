#include "ndi/discovery.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ifaddrs.h>
#include <linux/if.h>
#include <sys/socket.h>

#include <array>
#include <filesystem>
#include <vector>

#include "base/handle.hpp"
#include "base/text.hpp"

namespace framewire {
namespace {

// The daemon, or the systemd unit that starts it on demand, keeps this socket for as long as it runs.
bool is_avahi_running() {
  std::error_code ignored;
  return std::filesystem::is_socket("/run/avahi-daemon/socket", ignored);
}

// The ports on which this process listens for TCP over IPv4.
std::set<std::uint16_t> listening_ports() {
  std::set<std::uint16_t> ports;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", ignored)) {
    const int descriptor = parse_integer<int>(entry.path().filename().string()).value_or(-1);
    int listens = 0;
    socklen_t flag_bytes = sizeof listens;
    if (getsockopt(descriptor, SOL_SOCKET, SO_ACCEPTCONN, &listens, &flag_bytes) != 0 || listens == 0)
      continue;
    sockaddr_in address{};
    socklen_t address_bytes = sizeof address;
    getsockname(descriptor, reinterpret_cast<sockaddr*>(&address), &address_bytes);
    if (address.sin_family == AF_INET) ports.insert(ntohs(address.sin_port));
  }
  return ports;
}

// The addresses that other computers can reach, or else the loopback address. net::local_addresses() is not
// used, because NDI must also build without the stream component.
std::vector<std::string> own_addresses() {
  ifaddrs* first = nullptr;
  getifaddrs(&first);
  const Handle<ifaddrs, freeifaddrs> owner(first);
  std::vector<std::string> addresses;
  for (const ifaddrs* entry = first; entry; entry = entry->ifa_next) {
    const bool is_lan = (entry->ifa_flags & (IFF_RUNNING | IFF_LOOPBACK)) == IFF_RUNNING;
    if (!is_lan || !entry->ifa_addr || entry->ifa_addr->sa_family != AF_INET) continue;
    std::array<char, INET_ADDRSTRLEN> text{};
    const in_addr& address = reinterpret_cast<const sockaddr_in*>(entry->ifa_addr)->sin_addr;
    addresses.emplace_back(inet_ntop(AF_INET, &address, text.data(), text.size()));
  }
  if (addresses.empty()) addresses.emplace_back("127.0.0.1");
  return addresses;
}

}  // namespace

DiscoveryCheck::DiscoveryCheck() : ports_before_(listening_ports()) {}

std::string DiscoveryCheck::problem() const {
  if (is_avahi_running()) return "";
  std::set<std::uint16_t> ports = listening_ports();
  std::erase_if(ports, [this](std::uint16_t port) { return ports_before_.contains(port); });
  std::vector<std::string> addresses = own_addresses();
  // The first source also opens a lower port, on which the runtime lists the sources.
  if (!ports.empty()) {
    for (std::string& address : addresses) address += fmt::format(":{}", *ports.rbegin());
  }
  return fmt::format(
      "avahi-daemon is not running, so receivers will not find this source by themselves: start it, or "
      "connect them to {}",
      fmt::join(addresses, " or "));
}

}  // namespace framewire
